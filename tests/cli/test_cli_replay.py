"""A live room, its log, what watch printed and a replay all give the same shots."""

import re
import signal
import struct

import pytest
from cues import STILL, cue, read_until, running, solve, widest_gap, write_lines, yaw_of
from programs import camsync, json_lines, wait_for
from pytest import approx


def log_of(daemon, room="default"):
    return daemon.data / f"{room}.camlog"


def changes(path):
    return json_lines(camsync("log", path).stdout)


@pytest.fixture
def still(tmp_path):
    return "--track", write_lines(tmp_path / "track.jsonl", STILL)


def direct(daemon, *commands):
    for command in commands:
        daemon.run(*command.split())


OPENING = ["set main target=1 mode=world spin=20", "rail r 0,1,3 4,1,3 6,2,0 --loop",
           "set dolly target=1 mode=rail rail=r rail_speed=1", "roster 1=Ada",
           "set main yaw=90 spin=-30 distance=5 --blend 60 --turns 1",
           "set main mode=turret anchor=3,3,3 --blend 80", "take dolly --blend 100",
           "set main fov=20 --in 70", "set dolly fov=100 --in 75"]
LATER = ["cancel 9", "set dolly rail_speed=-2 --blend 5", "rail r --remove --in 90", "mark end"]


def test_what_log_and_watch_print_solves_to_the_same_poses(daemon, tmp_path, still):
    direct(daemon, *OPENING)
    with running("watch", "--server", daemon.address, "--for", 100) as watch:
        watched = read_until(watch, lambda line: True)
        joined = daemon.get()["time"]
        direct(daemon, *LATER)
        watched += read_until(watch, lambda line: "mark" in line)
    view = "--from", joined, "--to", joined + 110, "--fps", 5, *still
    poses = solve(log_of(daemon), *view)
    assert solve(write_lines(tmp_path / "logged", *changes(log_of(daemon))), *view) == poses
    assert widest_gap(solve(write_lines(tmp_path / "watched", *watched), *view), poses) < 1e-4


def test_a_viewer_that_joins_in_mid_blend_shows_what_the_log_solves_to(daemon, still):
    direct(daemon, "set main target=1 mode=world", "set main yaw=90 --blend 100 --ease linear")
    start = changes(log_of(daemon))[1]["t"]
    shown = json_lines(daemon.run("follow", "--for", 1, "--fps", 10, "--delay", 0, *still).stdout)
    assert len(shown) > 1
    for pose in shown:
        assert yaw_of(pose) == approx(0.9 * (pose["t"] - start), abs=0.002)
        solved = solve(log_of(daemon), "--from", pose["t"], "--to", pose["t"], *still)
        assert widest_gap([pose], solved) < 1e-4


def test_a_viewer_of_a_room_younger_than_its_delay_is_not_ready(daemon):
    daemon.run("set", "main", "fov=20")
    poses = json_lines(daemon.run("follow", "--for", 0.1, "--delay", 200).stdout)
    assert {(pose["ready"], pose["fov"]) for pose in poses} == {(False, 60)}


def test_replay_keeps_the_timing_and_scales_the_blends(daemon, tmp_path):
    sheet = write_lines(tmp_path / "cues", cue(0), cue(0, "wide"), {"t": 0, "mark": "go"},
                        cue(1, yaw=90, blend=3), {"t": 1.5, "take": "wide", "blend": 1},
                        {"t": 2, "remove": "main"}, cue(2, fov=33), {"t": 3, "mark": "end"})
    daemon.run("replay", sheet, "--speed", 2)
    played = changes(log_of(daemon))
    assert [line.get("blend") for line in played] == [None] * 3 + [1.5, 0.5] + [None] * 3
    # One that a busy machine sent late has no "stored" before its time, and cannot be exact.
    starts = [line["t"] - t / 2 for line, t in zip(played, [0, 0, 0, 1, 1.5, 2, 2, 3])
              if "stored" in line]
    assert len(starts) > 1 and max(starts) - min(starts) < 2e-6
    room = daemon.get()
    assert (room["program"], room["cameras"]["main"]["fov"], room["scheduled"]) == ("wide", 33, [])


def test_replay_from_starts_with_the_state_at_that_time(daemon, tmp_path):
    sheet = write_lines(tmp_path / "cues", cue(0, fov=40), cue(1, "wide"), {"t": 2, "mark": "old"},
                        cue(100, yaw=90, blend=10, ease="linear"), {"t": 103, "take": "wide"})
    daemon.run("replay", sheet, "--from", 104)
    played = changes(log_of(daemon))
    assert {"yaw": 36, "fov": 40}.items() <= played[0]["set"].items()
    assert {"set": {"yaw": 90}, "blend": 6, "ease": "linear"}.items() <= played[-1].items()
    assert daemon.get()["program"] == "wide" and not any("mark" in line for line in played)


def test_replay_leaves_out_what_was_cancelled_and_can_feed_its_own_room(daemon):
    direct(daemon, "set main", "set main fov=20 --in 600", "set main yaw=7 --in 700", "cancel 2")
    daemon.run("replay", log_of(daemon), "--speed", "max")
    assert [line.get("set") for line in changes(log_of(daemon))[4:]] == [{}, {"yaw": 7}]


def test_a_sheet_is_laid_over_the_room_and_may_name_what_is_in_it(daemon, tmp_path):
    direct(daemon, "set main fov=20", "set wide", "roster 7=Ada", "rail r 0,0,0 1,0,0")
    sheet = write_lines(tmp_path / "cues", {"t": 0, "take": "wide"}, cue(0, target="Ada"),
                        {"t": 0, "rail": "r", "points": []})
    daemon.run("replay", sheet)
    room = daemon.get()
    assert (room["rev"], room["program"], room["rails"]) == (7, "wide", {})
    assert {"fov": 20, "target": 7}.items() <= room["cameras"]["main"].items()


def test_a_sheets_own_numbering_of_its_cues_does_not_depend_on_the_room(daemon, tmp_path):
    daemon.run("set", "other")
    later = [{**cue(0.5, **{name: 40}), "stored": 0.1} for name in ("fov", "pitch", "yaw")]
    sheet = write_lines(tmp_path / "cues", cue(0), *later, {"t": 0.2, "cancel": 4})
    daemon.run("replay", sheet, "--speed", "max")
    assert {"fov": 40, "pitch": 40, "yaw": 0}.items() <= daemon.get()["cameras"]["main"].items()


@pytest.mark.parametrize("bad, cause", [({"take": "wdie"}, 'did you mean "wide"'),
                                        ({"remove": "main"}, "is the program")])
def test_a_sheet_that_does_not_fit_the_room_changes_nothing(daemon, tmp_path, bad, cause):
    direct(daemon, "set main", "set wide")
    sheet = write_lines(tmp_path / "cues", cue(0, "wide"), cue(0), {"t": 1, **bad})
    error = daemon.run("replay", sheet, status=2).stderr
    assert "cues:3: " in error and cause in error and daemon.get()["rev"] == 2


def test_a_replay_from_0_is_the_same_show_whatever_the_room_held(daemon, tmp_path):
    direct(daemon, "set house", "set main target=7 fov=20 distance=9")
    sheet = write_lines(tmp_path / "cues", cue(0, fov=30, blend=500, ease="linear"))
    daemon.run("replay", sheet, "--from", 0)
    start = changes(log_of(daemon))[-1]["t"]
    shown = solve(log_of(daemon), "--from", start + 250, "--to", start + 250)
    assert widest_gap(shown, solve(sheet, "--from", 250, "--to", 250)) < 1e-4
    assert (shown[0]["camera"], shown[0]["fov"]) == ("main", approx(45, abs=0.1))


@pytest.fixture
def long_log(daemon, tmp_path):
    daemon.run("replay", write_lines(tmp_path / "cues", *(cue(k, height=k) for k in range(1000))),
               "--speed", "max")
    daemon.finish()
    return log_of(daemon)


def test_a_torn_last_record_is_a_warning(long_log):
    whole = long_log.read_bytes()
    assert [line["set"]["height"] for line in changes(long_log)] == list(range(1000))
    long_log.write_bytes(whole[:-3])
    done = camsync("log", long_log)
    assert len(json_lines(done.stdout)) == 999 and "warning" in done.stderr
    assert "torn" in camsync("solve", long_log).stderr


@pytest.mark.parametrize("command", ["log", "solve", "replay"])
def test_damage_is_an_error_with_its_offset(long_log, command):
    data = bytearray(long_log.read_bytes())
    data[9000] ^= 1
    long_log.write_bytes(data)
    offset = re.search(r"damaged at offset (\d+)", camsync(command, long_log, status=2).stderr)
    assert 8900 < int(offset[1]) <= 9000


def test_a_log_begun_after_damage_prints_the_state_that_it_began_with(daemon, long_log, tmp_path):
    data = bytearray(long_log.read_bytes())
    data[9000] ^= 1
    long_log.write_bytes(data)
    daemon.start()
    daemon.run("set", "main", "fov=30")
    room = daemon.get()
    printed = changes(long_log)
    assert printed[0]["set"]["height"] == room["cameras"]["main"]["height"] > 0
    view = "--from", room["time"], "--to", room["time"]
    assert solve(write_lines(tmp_path / "printed", *printed), *view) == solve(long_log, *view)
    daemon.run("replay", long_log, "--room", "copy", "--speed", "max")
    assert daemon.get("--room", "copy")["cameras"] == room["cameras"]


def crc32c(data):
    crc = 0xffffffff
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82f63b78 if crc & 1 else 0)
    return crc ^ 0xffffffff


def frame(kind, payload):
    head = struct.pack("<I", len(payload) | kind << 24)
    whole = head + struct.pack("<H", crc32c(head) & 0xffff) + payload
    return whole + struct.pack("<I", crc32c(whole))


def test_a_record_of_an_unknown_kind_is_passed_over(daemon, tmp_path):
    # With no origin: kind 20 at revision 1, then a set of the camera "a" at revision 2.
    records = bytes([0, 0, 20, 2, 1]), bytes([0, 0, 1, 2, 2, 11, 1]) + b"a"
    log = tmp_path / "later.camlog"
    log.write_bytes(b"\x89CAMLOG\n" + frame(1, b"\1") + b"".join(frame(2, r) for r in records))
    assert changes(log) == [{"t": 0, "camera": "a", "set": {}, "rev": 2, "by": ""}]
    assert solve(log)[0]["camera"] == "a"
    daemon.run("replay", log)
    assert daemon.get()["rev"] == 1


def test_an_interrupted_replay_says_how_far_it_got(daemon, tmp_path):
    sheet = write_lines(tmp_path / "cues", cue(0), cue(600, fov=20))
    with running("replay", sheet, "--server", daemon.address) as replay:
        wait_for(lambda: daemon.get()["program"], "the first change")
        replay.send_signal(signal.SIGINT)
        assert replay.wait(20) == 1 and "changes sent: 1" in replay.stderr.read()
    assert daemon.get()["scheduled"] == []
