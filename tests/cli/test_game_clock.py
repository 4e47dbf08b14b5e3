"""Tracks on the game's clock: ties, instant replay, and following that no frame rate changes."""

import pytest
from cues import cue, solve, widest_gap, write_lines
from programs import camsync, json_lines
from pytest import approx

RIGID = cue(0, target=1, mode="world", position_smoothing=0, deadzone=0)


@pytest.fixture
def runner(tmp_path):
    """A player whose x is the game time."""
    return "--track", write_lines(tmp_path / "track", *(
        {"t": k / 4, "player": 1, "head": [k / 4, 0, 0]} for k in range(401)))


def shown(poses):
    return [(pose.get("game_time"), round(pose["pivot"][0], 3)) for pose in poses]


def test_a_track_follows_the_clock_through_slow_motion_a_pause_and_a_restart(tmp_path, runner):
    sheet = write_lines(tmp_path / "cues", RIGID, {"t": 1, "clock": 80, "rate": 1},
                        {"t": 2, "clock": 81, "rate": 0.5}, {"t": 3, "clock": 81.5, "rate": 0},
                        {"t": 5, "clock": 2, "rate": 1})
    assert shown(solve(sheet, *runner, "--fps", 1, "--to", 6)) == [
        (None, 0), (80, 80), (81, 81), (81.5, 81.5), (81.5, 81.5), (2, 2), (3, 3)]


def test_a_solve_ends_where_the_track_does_on_the_games_clock(tmp_path, runner):
    sheet = write_lines(tmp_path / "cues", RIGID, {"t": 0, "clock": 90, "rate": 2})
    assert solve(sheet, *runner, "--fps", 1)[-1]["t"] == 5


def test_an_instant_replay_shows_the_players_of_that_time_and_comes_back(tmp_path, runner):
    sheet = write_lines(tmp_path / "cues", RIGID, {"t": 0, "clock": 0, "rate": 1},
                        {"t": 50, "rewind": 20, "for": 1, "speed": 0.5},
                        {"t": 53, "rewind": 7, "speed": 0}, {"t": 55, "live": True})
    poses = solve(sheet, *runner, "--fps", 1, "--from", 49, "--to", 55)
    assert shown(poses) == [(time, time) for time in (49, 20, 20.5, 52, 7, 7, 55)]
    assert [pose["t"] for pose in poses if pose.get("rewind")] == [50, 51, 53, 54]


def test_a_part_holds_where_a_target_was_last_seen_long_before(tmp_path):
    sheet = write_lines(tmp_path / "cues", cue(0, target=1))
    track = write_lines(tmp_path / "track", {"t": 0, "player": 1, "head": [70, 1.6, 60]},
                        {"t": 2, "player": 1, "head": [80, 1.6, 60]},
                        {"t": 2.05, "player": 1, "gone": True})
    whole = solve(sheet, "--track", track, "--to", 75)
    for start in 15, 75:
        part = solve(sheet, "--track", track, "--from", start, "--to", start)
        assert widest_gap(part, [whole[60 * start]]) < 1e-5 and part[0]["pivot"][0] > 75


def test_two_samples_of_one_time_are_a_step(tmp_path):
    track = write_lines(tmp_path / "track", *({"t": t, "player": 1, "head": [x, 0, 0]}
                                              for t, x in [(0, 0), (1, 1), (1, 3), (2, 3)]))
    poses = solve(write_lines(tmp_path / "cues", RIGID), "--track", track, "--fps", 2, "--to", 2.5)
    assert [pose["pivot"][0] for pose in poses] == approx([0, 0.5, 3, 3, 3, 3], abs=1e-3)


def test_the_eye_looks_where_the_track_aims_and_names_whom_to_hide(tmp_path):
    track = write_lines(tmp_path / "track", {"t": 0, "player": 4, "head": [0, 1.6, 0], "facing": 0,
                                             "aim_pitch": 30, "aim_roll": 10})
    sheet = write_lines(tmp_path / "cues", cue(0, target=4, mode="eye", bank=1))
    pose, = solve(sheet, "--track", track)
    assert pose["forward"] == approx([0, 0.5, 0.75**0.5], abs=1e-6)
    assert (pose["hide"], pose["roll"]) == (4, approx(10))


@pytest.mark.parametrize("mode", ["world", "chase"])
def test_a_real_match_is_the_same_at_any_frame_rate_and_from_any_time(tmp_path, shared, mode):
    shot = (write_lines(tmp_path / "cues", cue(0, target=2, mode=mode, avoid=0.2)), "--to", 30,
            "--track", shared / "matches/oa_dm4.track.jsonl",
            "--level", shared / "matches/oa_dm4.obj")
    slow = solve(*shot, "--fps", 12)
    assert widest_gap(slow, solve(*shot, "--fps", 144)[::12]) < 1e-3
    assert widest_gap(slow[25 * 12:], solve(*shot, "--fps", 12, "--from", 25)) < 1e-5


def test_follow_shows_what_solve_does_on_a_tied_clock(daemon, tmp_path, runner):
    daemon.run("replay", write_lines(tmp_path / "cues", RIGID, {"t": 0, "clock": 40, "rate": 1}))
    poses = json_lines(daemon.run("follow", "--for", 0.5, "--delay", 0, *runner).stdout)[2:]
    assert len(poses) > 1
    for pose in poses[0], poses[-1]:
        solved = solve(daemon.data / "default.camlog", "--from", pose["t"], "--to", pose["t"],
                       *runner)
        assert widest_gap([pose], solved) < 1e-3
        assert 40 < pose["game_time"] == approx(pose["pivot"][0], abs=1e-3)


def test_rewind_takes_a_game_time_a_mark_or_seconds_ago_and_live_ends_it(daemon, tmp_path):
    daemon.run("replay", write_lines(tmp_path / "cues", {"t": 0, "clock": 100, "rate": 0}))
    daemon.run("roster", "4=Ada")
    daemon.run("mark", "goal", "Ada", 2)
    daemon.run("rewind", "--from", 30, "--for", 4, "--speed", 0.5)
    daemon.run("rewind", "--from", "goal", "--before", 3)
    daemon.run("rewind", "--from", -5, "--speed", 0)
    assert daemon.get()["rewind"]["shown"] == 95
    daemon.run("live")
    assert "rewind" not in daemon.get()
    mark, *rewinds, live = json_lines(camsync("log", daemon.data / "default.camlog").stdout)[2:]
    assert (mark["players"], live["live"]) == ([4, 2], True)
    assert [(each["rewind"], each.get("for"), each["speed"]) for each in rewinds] == [
        (30, 4, 0.5), (97, None, 1), (95, None, 0)]


@pytest.mark.parametrize("arguments, status, cause", [
    ("", 2, "needs --from"),
    ("--from 1 --speed max", 2, "must be a number"),
    ("--from 1 --speed -1", 2, "speed"),
    ("--from 1 --for 0", 2, "above 0"),
    ("--from gaol", 1, "gaol"),
])
def test_a_bad_rewind_is_refused(daemon, arguments, status, cause):
    assert cause in daemon.run("rewind", *arguments.split(), status=status).stderr
