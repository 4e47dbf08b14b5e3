"""Starting and stopping camsyncd, and its names and limits."""

import re
import signal
import time

import pytest

from programs import camsync, wait_for
from running import camsyncd, running, watching, write_sheet
from web import HTTP, metrics, post

FREE_PORT = ("--listen", "127.0.0.1:0")


def test_the_ready_lines_give_the_ports_and_listening_is_last(start_daemon):
    daemon = start_daemon(*HTTP, "--osc", "127.0.0.1:0")
    address = r"127\.0\.0\.1:[1-9]\d*"
    assert re.fullmatch(f"console on http://{address}/\nosc on {address}\nlistening on {address}",
                        "\n".join(daemon.ready))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_viewers_return_to_the_next(daemon, how):
    daemon.run("set", "main", "yaw=1")
    with watching(daemon) as next_cue:
        assert daemon.stop(how) == 0
        daemon.start()
        daemon.run("set", "main", "yaw=2")
        assert next_cue()["set"] == {"yaw": 2}


def test_help_and_version_need_no_folder(tmp_path):
    assert "--listen HOST:PORT" in camsyncd("--help", status=0, cwd=tmp_path).stdout
    version = camsync("--version").stdout.split()[1]
    assert camsyncd("--version", status=0).stdout == f"camsyncd {version}\n"
    assert list(tmp_path.iterdir()) == []


def test_bad_usage_is_status_2_and_a_failure_is_1(daemon, tmp_path):
    (tmp_path / "file").write_text("not a key")
    data = ("--data", tmp_path / "other")
    for flags, status, cause in [
            (["--lisen", "1"], 2, "--listen"),
            ([*data, *FREE_PORT, "--key", tmp_path / "absent"], 2, "absent"),
            ([*data, *FREE_PORT, "--key", tmp_path / "file"], 2, "line 1"),
            ([*data, "--listen", daemon.address], 1, f"{daemon.address}: Address already in use"),
            (["--data", tmp_path / "file", *FREE_PORT], 1, "Not a directory")]:
        done = camsyncd(*flags, status=status)
        assert cause in done.stderr and done.stdout == ""


@pytest.mark.parametrize("flag", ["--listen", "--http"])
def test_an_address_beyond_loopback_is_refused_with_what_to_do(flag, tmp_path):
    done = camsyncd(*FREE_PORT, flag, "0.0.0.0:0", status=2, cwd=tmp_path)
    assert all(word in done.stderr for word in ("camsync keygen", "--key", "add --insecure"))
    assert list(tmp_path.iterdir()) == []


def test_any_room_name_stays_in_the_data_folder_and_survives_a_restart(start_daemon, tmp_path):
    daemon = start_daemon(data=tmp_path / "a/b/data")
    names = ["../x", "../../y", "/z", ".", "..", "%2E", "'\"<b>", "語" * 21, "x.camlog", "match 12"]
    for yaw, name in enumerate(names):
        daemon.run("set", "main", f"yaw={yaw}", "--room", name)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == len(names) and {path.parent for path in files} == {daemon.data}
    assert {"match 12.camlog", "語" * 21 + ".camlog"} <= {path.name for path in files}
    daemon.stop()
    daemon.start()
    assert [daemon.get("--room", name)["cameras"]["main"]["yaw"] for name in names] == [
        *range(len(names))]


def test_looking_creates_no_file_and_an_empty_room_leaves_memory(start_daemon):
    daemon = start_daemon(*HTTP)
    daemon.get("--room", "look")
    daemon.run("take", "nobody", status=1)
    assert list(daemon.data.iterdir()) == []
    daemon.run("set", "main", "yaw=5")
    with watching(daemon):
        assert metrics(daemon)["camsync_rooms"] >= 1
    wait_for(lambda: metrics(daemon)["camsync_rooms"] == 0, "the rooms to leave memory")
    assert daemon.get()["cameras"]["main"]["yaw"] == 5


@pytest.mark.parametrize("flag, cause", [("--max-viewers", "limit of 1 viewer\n"),
                                         ("--max-rooms", "limit of 1 room in use")])
def test_a_limit_is_refused_with_its_reason_until_there_is_space(start_daemon, flag, cause):
    daemon = start_daemon(*HTTP, flag, 1)
    post(daemon, {"camera": "main", "set": {"yaw": 1}})
    with watching(daemon):
        assert cause in daemon.run("get", "--room", "other", status=1).stderr
    wait_for(lambda: metrics(daemon)["camsync_viewers"] == 0, "the viewer to leave")
    assert daemon.get("--room", "other")["rev"] == 0


def test_a_writer_over_its_rate_is_slowed_and_holds_up_no_other_room(start_daemon, tmp_path):
    daemon = start_daemon("--max-rate", 100)
    began = time.monotonic()
    sheet = write_sheet(tmp_path / "sheet", 500)
    with running(daemon, "replay", sheet, "--speed", "max") as writer:
        daemon.run("set", "main", "yaw=1", "--room", "other")
        assert writer.wait(60) == 0
    assert time.monotonic() - began > 3  # a second's worth goes at once
    room = daemon.get()
    assert (room["rev"], room["cameras"]["main"]["height"]) == (500, 0.5)


def test_a_writer_slowed_for_a_long_time_does_not_give_up(start_daemon, tmp_path):
    daemon = start_daemon("--max-rate", 1)
    daemon.run("replay", write_sheet(tmp_path / "sheet", 14), "--speed", "max")
    assert daemon.get()["rev"] == 14


def test_a_snapshot_far_larger_than_a_datagram_arrives(start_daemon):
    daemon = start_daemon(*HTTP)
    points = [[n * 1000.0001, n * 7, -n * 999] for n in range(256)]
    for number in range(64):
        post(daemon, {"rail": f"rail {number}", "points": points})
    assert daemon.get()["rev"] == 64
    assert metrics(daemon)["camsync_sent_bytes_total"] > 64 * 256 * 3 * 2
