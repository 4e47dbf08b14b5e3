"""camsync feed and level stand in for a game server; follow and solve read what they publish."""

import json
import signal

import pytest
from cues import cue, running, solve, widest_gap, write_lines
from programs import camsync, json_lines, wait_for
from pytest import approx

RIGID = "target=1", "mode=world", "position_smoothing=0", "deadzone=0", "pitch=0", "distance=5"


def log_of(daemon):
    return daemon.data / "default.camlog"


def changes(daemon):
    return json_lines(camsync("log", log_of(daemon)).stdout)


def runner(folder, seconds):
    """A player whose x is twice the game time, in two samples."""
    return "--track", write_lines(folder / "track", {"t": 0, "player": 1, "head": [0, 1, 0]},
                                  {"t": seconds, "player": 1, "head": [2 * seconds, 1, 0]})


@pytest.fixture
def wall(tmp_path):
    (tmp_path / "wall.obj").write_text("v -900 -900 2\nv 900 -900 2\nv 0 900 2\nf 1 2 3\n")
    return tmp_path / "wall.obj"


def test_follow_has_the_players_of_the_feed_and_the_walls_of_the_level(daemon, tmp_path, wall):
    daemon.run("set", "main", *RIGID, "avoid=0.25")
    daemon.run("level", wall)
    with running("feed", "--server", daemon.address, *runner(tmp_path, 100)) as feed:
        wait_for(lambda: daemon.get().get("game_time", 0) > 0.6, "the game's clock")
        poses = json_lines(daemon.run("follow", "--feed", "--for", 1, "--delay", 0.5).stdout)
        feed.send_signal(signal.SIGINT)
        assert feed.wait(20) == 0
    assert poses[-1]["position"] == approx([2 * poses[-1]["game_time"], 1, 1.75], abs=0.01)


def test_a_past_match_is_shot_again_from_its_log_as_from_its_files(daemon, tmp_path, wall):
    track = "--track", write_lines(tmp_path / "track", *(
        {"t": k / 20, "player": 1, "head": [k % 7 / 10 + 50 * (k >= 12), 1, 0], "facing": 3 * k,
         "warp": k == 12} for k in range(31)))
    daemon.run("set", "main", "target=1", "avoid=0.25", "distance=5")
    daemon.run("feed", *track, "--level", wall, "--look-ahead", 0.5)
    start = next(line["t"] for line in changes(daemon) if "clock" in line)
    span = log_of(daemon), "--from", start + 0.01, "--to", start + 1.4
    assert widest_gap(solve(*span, "--feed"), solve(*span, *track, "--level", wall)) < 0.005
    assert solve(log_of(daemon), "--feed")[-1]["game_time"] >= 1.5
    score = json.loads(camsync("solve", *span, "--feed", "--report", "--json").stdout)
    assert (score["left_out"], score["inside_wall"], score["seen"]) == (2, 0, 1)


def test_a_loop_repeats_the_players_and_the_marks_while_the_clock_runs_on(daemon, tmp_path):
    events = write_lines(tmp_path / "events", {"t": 0, "roster": 1, "name": "Ada"},
                         {"t": 0.2, "mark": "frag", "players": ["Ada"]})
    daemon.run("set", "main", *RIGID)
    daemon.run("feed", *runner(tmp_path, 0.45), "--events", events, "--loop", "--for", 1.3,
               "--look-ahead", 1)
    tie, roster, *marks = changes(daemon)[1:]
    assert (tie["clock"], tie["rate"], roster["name"]) == (0, 1, "Ada")
    assert [mark["t"] - tie["t"] for mark in marks] == approx([0.2, 0.7, 1.2], abs=1e-5)
    assert all(mark["players"] == [1] and mark["t"] - mark["stored"] > 0.3 for mark in marks)
    poses = solve(log_of(daemon), "--feed", "--from", tie["t"] + 0.2, "--to", tie["t"] + 1.2,
                  "--fps", 2)
    assert [pose["pivot"][0] for pose in poses] == approx([0.4] * 3, abs=0.002)


def test_a_level_is_stored_and_removed(daemon, wall):
    daemon.run("level", wall)
    assert len(daemon.get()["level"]) == 32
    daemon.run("level", "--remove")
    assert "level" not in daemon.get()


def test_only_a_token_that_allows_it_reads_or_publishes_the_feed(start_daemon, tmp_path):
    key = tmp_path / "key"
    key.write_text(camsync("keygen").stdout)
    key.chmod(0o600)
    daemon = start_daemon("--key", key)

    def token(role, *more):
        return "--token", camsync("token", "--key", key, "--role", role, *more).stdout.strip()

    follow = "follow", "--feed", "--for", 0
    said = daemon.run(*follow, *token("viewer"), status=1).stderr
    assert "feed" in said and "token" in said
    for allowed in token("viewer", "--feed"), token("operator"), token("director"):
        daemon.run(*follow, *allowed)
    said = daemon.run("feed", *runner(tmp_path, 0), *token("viewer", "--feed"), status=1).stderr
    assert "publish" in said


def test_what_has_no_feed_says_so(daemon, tmp_path):
    daemon.run("set", "main")
    sheet = write_lines(tmp_path / "cues", cue(0))
    assert "feed" in camsync("solve", log_of(daemon), "--feed", status=2).stderr
    assert "needs a log" in camsync("solve", sheet, "--feed", status=2).stderr
    assert "not both" in daemon.run("follow", "--feed", *runner(tmp_path, 1), status=2).stderr
    assert "needs --track" in daemon.run("feed", status=2).stderr
    assert "--remove" in daemon.run("level", status=2).stderr
