"""What the data folder survives."""

import re
import resource
import signal
import time

from programs import camsync, json_lines, wait_for
from running import camsyncd, running, watching, write_sheet
from web import HTTP, metrics, post, read_room


def fill(daemon, tmp_path, count):
    daemon.run("replay", write_sheet(tmp_path / "sheet", count), "--speed", "max")
    return daemon.data / "default.camlog"


def revisions(log):
    return [cue["rev"] for cue in json_lines(camsync("log", log).stdout)]


def test_after_kill_9_the_state_is_the_same_and_revision_and_clock_carry_on(daemon):
    daemon.run("set", "main", "yaw=30", "target=7", "--blend", 600)
    daemon.run("set", "wide", "fov=100")
    daemon.run("take", "wide")
    before = daemon.get()
    daemon.stop(signal.SIGKILL)
    time.sleep(0.5)  # the time that the clock must count
    daemon.start()
    after = daemon.get()
    assert {**after, "time": 0} == {**before, "time": 0}
    assert after["time"] > before["time"] + 0.25
    daemon.run("mark", "back")
    assert revisions(daemon.data / "default.camlog") == [1, 2, 3, 4]


def test_a_log_cut_at_any_byte_of_its_last_record_carries_on_from_the_rest(start_daemon, tmp_path):
    daemon = start_daemon(*HTTP)
    log = fill(daemon, tmp_path, 999)
    sound = log.stat().st_size
    daemon.run("set", "main", "height=1")
    daemon.stop()
    whole = log.read_bytes()
    cuts = range(sound + 1, len(whole))
    for size in cuts:
        (daemon.data / f"cut {size}.camlog").write_bytes(whole[:size])
    daemon.start()
    assert len(cuts) > 10 and daemon.diagnostics().count("torn") == len(cuts)
    for room in (f"cut {size}" for size in cuts):
        state = read_room(daemon, room)
        assert (state["rev"], state["cameras"]["main"]["height"]) == (999, 0.999)
        assert post(daemon, {"mark": "again"}, room=room)["rev"] == 1000
    assert revisions(daemon.data / f"cut {cuts[-1]}.camlog") == [*range(1, 1001)]
    assert read_room(daemon)["rev"] == 1000


def test_damage_is_reported_with_its_offset_and_the_file_is_kept(daemon, tmp_path):
    log = fill(daemon, tmp_path, 50)
    offset = log.stat().st_size
    for height in (7, 8):
        daemon.run("set", "main", f"height={height}")
    daemon.stop()
    damaged = bytearray(log.read_bytes())
    damaged[offset + 12] ^= 0x10
    log.write_bytes(damaged)
    daemon.start()
    assert f"offset {offset}" in daemon.diagnostics()
    assert daemon.get()["cameras"]["main"]["height"] == 0.05
    [kept] = set(daemon.data.iterdir()) - {log}
    assert kept.read_bytes() == damaged and kept.name in daemon.diagnostics()
    daemon.run("mark", "on we go")
    daemon.stop()
    daemon.start()
    assert set(daemon.data.iterdir()) == {log, kept} and daemon.get()["rev"] == 51


def test_one_bad_file_stops_no_other_room(daemon):
    daemon.run("set", "main", "yaw=5", "--room", "z")
    daemon.stop()
    (daemon.data / "folder.camlog").mkdir()
    (daemon.data / "empty.camlog").touch()
    (daemon.data / "text.camlog").write_text("my notes")
    daemon.start()
    assert all(f'room "{name}"' in daemon.diagnostics() for name in ("folder", "empty", "text"))
    assert daemon.get("--room", "z")["rev"] == 1
    assert "Is a directory" in daemon.run("get", "--room", "folder", status=1).stderr
    assert [kept.read_text() for kept in daemon.data.glob("text.*.damaged")] == ["my notes"]


def test_each_reset_leaves_an_archive_that_reads_as_a_log(start_daemon):
    daemon = start_daemon(*HTTP)
    for match in "123":
        post(daemon, {"mark": match})
        post(daemon, {"reset": True})
    archives = sorted(set(daemon.data.iterdir()) - {daemon.data / "default.camlog"})
    assert all(re.fullmatch(r"default\.camlog\.\d{8}T\d{6}Z-\d{3}\.reset", path.name)
               for path in archives)
    assert [json_lines(camsync("log", path).stdout)[0]["mark"] for path in archives] == [*"123"]
    assert daemon.get("--room", archives[0].name)["rev"] == daemon.get()["rev"] == 0


def test_with_no_space_changes_are_refused_whole_and_viewers_are_served(daemon, tmp_path):
    log = fill(daemon, tmp_path, 500)
    size, limits = log.stat().st_size, resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    with watching(daemon) as next_cue:
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size + 5, limits[1]))
        assert "File too large" in daemon.run("set", "main", "yaw=1", status=1).stderr
        assert log.stat().st_size == size and daemon.get()["rev"] == 500
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (5, limits[1]))
        daemon.run("reset", status=1)
        daemon.run("set", "main", "yaw=1", "--room", "new", status=1)
        assert list(daemon.data.iterdir()) == [log]
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)
        daemon.run("set", "main", "yaw=2")
        assert next_cue()["set"] == {"yaw": 2}
    assert revisions(log) == [*range(1, 502)]


def test_a_second_daemon_on_the_folder_is_refused(daemon, tmp_path):
    (tmp_path / "alias").symlink_to(daemon.data)
    done = camsyncd("--listen", "127.0.0.1:0", "--data", tmp_path / "alias", status=1)
    assert "another camsyncd" in done.stderr and str(tmp_path / "alias") in done.stderr
    daemon.run("mark", "still here")


def test_a_log_can_be_read_while_it_is_written(start_daemon, tmp_path):
    daemon, counts = start_daemon("--max-rate", 2000), set()
    log = daemon.data / "default.camlog"
    sheet = write_sheet(tmp_path / "sheet", 8000)
    with running(daemon, "replay", sheet, "--speed", "max") as writer:
        wait_for(log.exists, "the log")
        while writer.poll() is None:
            read = revisions(log)
            assert read == [*range(1, len(read) + 1)]
            counts.add(len(read))
    assert min(counts) < 8000 == len(revisions(log))


def test_a_new_log_and_its_folder_are_synced_unasked(start_daemon):
    daemon = start_daemon(*HTTP)
    for syncs in (2, 3):
        post(daemon, {"mark": "now"})
        wait_for(lambda: metrics(daemon)["camsync_log_sync_seconds_count"] == syncs, "a sync")
    assert metrics(daemon)["camsync_log_sync_failures_total"] == 0
