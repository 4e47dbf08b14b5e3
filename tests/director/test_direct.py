"""`camsync direct`, from files and live."""

import itertools
import json
import math
import subprocess

import pytest

import frags
from programs import BUILD, ENV, ROOT, camsync, json_lines, wait_for

MAPS = ["oa_dm3", "oa_dm4", "wrackdm17"]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def match(tmp_path):
    """Four players who stroll 100 m from each other for 30 s, over a floor."""
    write(tmp_path / "m.track.jsonl", [
        {"t": k / 20, "player": player, "facing": 90, "head": [k / 20, 1.6, 100 * player]}
        for k in range(601) for player in range(1, 5)])
    (tmp_path / "m.obj").write_text("v -99 0 0\nv -99 0 999\nv 99 0 999\nv 99 0 0\nf 1 2 3 4\n")
    return tmp_path / "m"


def set_events(match, *marks, first=()):
    return write(match.with_suffix(".events.jsonl"), [*first, *(
        {"t": time, "mark": "frag", "players": players} for time, players in marks)])


def direct(match, *options, **more):
    return camsync("direct", "--track", f"{match}.track.jsonl", "--events",
                   f"{match}.events.jsonl", *options, **more)


def test_the_measure_counts_only_a_head_that_is_in_the_picture_near_and_unobstructed():
    pose = {"position": [0, 0, 0], "forward": [0, 0, -1], "up": [0, 1, 0], "fov": 90}
    wall = [([-1, -1, -5], [3, 0, 0], [0, 3, 0])]
    heads = {(0, 0, -4): True, (0, 0, -6): False, (2, 2, -6): True, (-2, -2, -6): True,
             (7, 0, -4): True, (8, 0, -4): False, (0, 5, -4): False, (0, 0, 4): False,
             (20, 0, -20): False}
    assert {head: frags.shows(pose, head, wall) for head in heads} == heads


@pytest.mark.parametrize("name", MAPS)
def test_four_fifths_of_a_real_match_s_frags_are_in_the_picture(shared, name):
    result = frags.measure(shared / "matches" / name, "--look-ahead", 3)
    assert result["seen"] >= 0.8 * result["frags"]
    assert result["shortest"] >= 2 and result["jump_cuts"] <= 1


def test_it_cuts_between_frags_that_are_close_together_and_far_apart(match):
    set_events(match, (5, [3]), (5.4, [2]), (8, [4]), (20, [1]), (20.1, [1]), (21, [3]))
    result = frags.measure(match, "--look-ahead", 3)
    assert result["missed"] == [] and result["shortest"] >= 2 and result["jump_cuts"] == 0


def test_it_knows_nothing_beyond_its_look_ahead(match):
    def sheet_until(end, *marks):
        set_events(match, (2, [1]), *marks)
        sheet = json_lines(direct(match, "--look-ahead", 3).stdout)
        return [cue for cue in sheet if cue["t"] < end]

    assert sheet_until(17, (20, [4])) == sheet_until(17)
    assert sheet_until(19.5, (20, [4])) != sheet_until(19.5)


def test_a_longer_least_shot_is_kept_even_at_the_cost_of_a_frag(match):
    set_events(match, *((time, [time % 4 + 1]) for time in range(4, 28)))
    assert frags.measure(match, "--look-ahead", 3, "--min-shot", 5)["shortest"] >= 5


@pytest.mark.parametrize("shot, key", [("match-follow", "target"), ("match-group", "group")])
def test_its_cameras_have_the_cookbook_s_settings(tmp_path, shot, key):
    track = write(tmp_path / "t.jsonl", [
        {"t": time, "player": player, "head": [0, 1.6, 4 * player], "facing": 180 * (player - 1)}
        for time in (0, 1) for player in ((1, 2) if key == "group" else (1,))])
    made = next(cue["set"] for cue in json_lines(camsync("direct", "--track", track).stdout)
                if "set" in cue)
    lines = (ROOT / f"docs/shots/{shot}.jsonl").read_text().splitlines()
    wanted = next(json.loads(line)["set"] for line in lines if '"set"' in line)
    varied = {key, "yaw"}
    assert made[key]
    assert {name: made.get(name) for name in wanted.keys() - varied} == {
        name: wanted[name] for name in wanted.keys() - varied}


def test_with_the_room_s_cameras_it_only_takes_and_goes_where_the_frag_is(match):
    cameras = [{"t": 0, "camera": f"c{n}", "set": {"target": n, "distance": 4}} for n in (1, 2, 3)]
    set_events(match, (10, [3]), (20, [2]), first=cameras)
    assert frags.measure(match, "--look-ahead", 3, "--room-cameras")["missed"] == []
    assert sum("set" in cue for cue in json_lines(direct(match, "--room-cameras").stdout)) == 3


def test_a_ball_is_in_the_picture_throughout_from_more_than_one_kind_of_shot(tmp_path):
    def ball_at(time):
        return [20 * math.sin(time / 5), 0.11, 8 * math.sin(time / 3)]

    track = write(tmp_path / "t.jsonl", [
        {"t": k / 10, "player": player, "height": 0.22 if player == 9 else 1.8,
         "head": ball_at(k / 10) if player == 9 else [10 * player - 25, 1.7, 3]}
        for k in range(601) for player in (1, 2, 3, 4, 9)])
    events = write(tmp_path / "e.jsonl", [{"t": 0, "roster": 9, "name": "Ball"}])
    text = camsync("direct", "--track", track, "--events", events, "--ball", "ball").stdout
    assert '"toward"' in text and '"world"' in text
    poses = json_lines(camsync("solve", "-", "--track", track, "--fps", 10, input=text).stdout)
    assert sum(frags.shows(pose, ball_at(pose["t"]), []) for pose in poses) > 0.9 * len(poses)


def test_a_frag_is_replayed_when_play_is_quiet_and_the_replay_gives_way_to_the_next(match):
    def replay_cues(*marks):
        set_events(match, *marks)
        sheet = json_lines(direct(match, "--look-ahead", 3, "--replays").stdout)
        return [cue for cue in sheet if "rewind" in cue or "live" in cue]

    [rewind] = replay_cues((10, [3, 2]))
    assert 11 < rewind["t"] < 14 and rewind["rewind"] < 9 < 10 < rewind["rewind"] + rewind["for"]
    assert rewind["speed"] < 1
    later = rewind["t"] + 4
    assert replay_cues((10, [3, 2]), (later, [1]))[1]["t"] == pytest.approx(later - 1.5, abs=0.2)
    assert frags.measure(match, "--look-ahead", 3, "--replays")["missed"] == []


@pytest.mark.parametrize("move", [{"take": "mine"}, {"rewind": 2, "for": 1}])
def test_it_yields_to_a_person_and_takes_over_again(match, move):
    set_events(match, (15, [4]), first=[{"t": 3, "camera": "mine", "set": {"yaw": 9}},
                                        {"t": 6, **move}])
    sheet = json_lines(direct(match, "--look-ahead", 3, "--yield", 12).stdout)
    after = [cue["t"] for cue in sheet if cue["t"] > 6 and ("take" in cue or "set" in cue)]
    assert 18 <= after[0] <= 19.5


@pytest.mark.parametrize("options, cause", [
    (["--ball", "nobody"], "nobody"), (["--min-shot", "0"], "--min-shot"),
    (["--look-ahead", "-1"], "--look-ahead"), (["--level", "absent.obj"], "absent.obj")])
def test_bad_options_are_refused_by_name(match, options, cause):
    set_events(match)
    done = subprocess.run([BUILD / "bin/camsync", "direct", "--track", f"{match}.track.jsonl",
                           *options], capture_output=True, text=True, env=ENV, timeout=60)
    assert done.returncode in (1, 2) and cause in done.stderr and not done.stdout


def test_live_it_is_on_a_frag_before_it_happens_and_yields_to_a_change(daemon, match):
    messages = match.with_suffix(".stderr")
    fovs = itertools.count()

    def start(*words):
        with messages.open("a") as file:
            return subprocess.Popen([BUILD / "bin/camsync", *map(str, words), "--server",
                                     daemon.address], stderr=file, env=ENV)

    def yields_to_a_change():
        """The director may cut away between the two commands, so this is tried until it lands."""
        daemon.run("set", daemon.get()["program"], f"fov={20 + next(fovs) % 100}")
        return "taken over" in messages.read_text()

    def on_air():
        room = daemon.get()
        return room["cameras"].get(room.get("program"), {})

    events = set_events(match, (4, [3]))
    director = start("direct", "--look-ahead", 3, "--min-shot", 0.5, "--for", 25)
    feed = start("feed", "--track", f"{match}.track.jsonl", "--events", events, "--look-ahead", 3)
    try:
        wait_for(lambda: on_air().get("target") == 3, "a cut to the player")
        assert "taken over" not in messages.read_text()
        wait_for(yields_to_a_change, "the director to yield")
    finally:
        for process in (director, feed):
            process.terminate()
            process.wait(timeout=20)
    assert director.returncode == 0
    log = json_lines(camsync("log", daemon.data / "default.camlog").stdout)
    [mark] = [cue for cue in log if "mark" in cue]
    aimed = next(cue for cue in log if cue.get("set", {}).get("target") == 3)
    assert next(cue["t"] for cue in log if "take" in cue and cue["t"] >= aimed["t"]) < mark["t"]
