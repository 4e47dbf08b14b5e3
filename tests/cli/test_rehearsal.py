"""Shows that can be rehearsed: replay from and to, set-ups, understudies and musical time."""

import json
import unicodedata

import pytest
from cues import cue, solve, widest_gap, write_lines
from programs import camsync, json_lines
from pytest import approx


def changes(daemon, room="default"):
    return json_lines(camsync("log", daemon.data / f"{room}.camlog").stdout)


def direct(daemon, *commands, room="default"):
    for command in commands:
        daemon.run(*command.split(), "--room", room)


@pytest.mark.parametrize("start", [0, 2])
def test_the_crane_and_the_shake_are_the_same_in_every_replay(daemon, tmp_path, start):
    marks = [{"t": start + k / 5, "mark": str(k / 5)} for k in range(5)]
    sheet = write_lines(tmp_path / "cues", *marks,
                        cue(0, mode="world", distance=8, crane_period=6, shake=2))
    expected = solve(sheet, "--from", start + 1, "--to", start + 1)
    for _ in range(2):
        daemon.run("replay", sheet, "--from", start)
        # A mark that a busy machine sent late would give a later start.
        played = [line for line in changes(daemon) if "mark" in line][-5:]
        now = min(line["t"] - float(line["mark"]) for line in played) + 1
        shown = solve(daemon.data / "default.camlog", "--from", now, "--to", now)
        assert widest_gap(shown, expected) < 0.01
        assert shown[0]["forward"] == approx(expected[0]["forward"], abs=1e-3)
    assert list(daemon.get()["cameras"]) == ["main"]


def test_a_replay_from_a_time_may_name_the_rooms_players(daemon, tmp_path):
    direct(daemon, "roster 7=Ada")
    daemon.run("replay", write_lines(tmp_path / "cues", cue(0, target="Ada")), "--from", 0)
    assert daemon.get()["cameras"]["main"]["target"] == 7
    assert sum("roster" in line for line in changes(daemon)) == 1


def test_a_sheet_of_cuts_plays_from_anywhere_on_the_rooms_cameras(daemon, tmp_path):
    direct(daemon, "set a fov=20", "set b fov=30 yaw=5", "set c fov=40", "rail r 0,0,0 1,0,0")
    sheet = write_lines(tmp_path / "cues", {"t": 0, "take": "a"}, {"t": 50, "take": "b"},
                        cue(51, "b", yaw=0), {"t": 58.2, "take": "c"},
                        {"t": 58.2, "rail": "r", "points": []})
    daemon.run("replay", sheet, "--from", 58)
    played = [{key: line[key] for key in ("take", "set", "points") if key in line}
              for line in changes(daemon)[4:]]
    assert played == [{"set": {"yaw": 0}}, {"take": "b"}, {"take": "c"}, {"points": []}]
    assert [camera["fov"] for camera in daemon.get()["cameras"].values()] == [20, 30, 40]


@pytest.fixture
def song(tmp_path):
    return write_lines(tmp_path / "song", cue(0, fov=10), {"t": 5, "mark": "chorus"},
                       {"t": 10, "mark": "verse"}, cue(11, fov=20), {"t": 12, "mark": "chorus"},
                       cue(13, fov=30))


def test_a_mark_may_stand_at_either_end(daemon, song):
    daemon.run("replay", song, "--from", "Verse", "--to", "chorus", "--speed", "max")
    assert [line.get("mark") or line["set"]["fov"] for line in changes(daemon)
            if "take" not in line] == [10, "verse", 20, "chorus"]
    poses = solve(song, "--from", "verse", "--to", "chorus", "--fps", 1)
    assert [pose["t"] for pose in poses] == [10, 11, 12]


@pytest.mark.parametrize("span, cause", [
    (["--from", "vrese"], 'no mark "vrese"; did you mean "verse"'),
    (["--from", 11, "--to", "verse"], 'no mark "verse" after --from'),
    (["--from", "verse", "--to", 3], "before --from"),
    (["--from", -1], "from 0"),
])
def test_a_span_that_is_not_in_the_sheet_changes_nothing(daemon, song, span, cause):
    assert cause in daemon.run("replay", song, *span, status=2).stderr
    assert daemon.get()["rev"] == 0


def test_a_replay_from_a_time_ties_the_clock_as_it_was_then(daemon, tmp_path):
    sheet = write_lines(tmp_path / "cues", {"t": 0, "clock": 500, "rate": 1},
                        {"t": 10, "clock": 510, "rate": 0.5},
                        {"t": 20, "rewind": 505, "for": 4, "speed": 0.25}, cue(24.1))
    daemon.run("replay", sheet, "--from", 24)
    clock, rewind = changes(daemon)[:2]
    assert (clock["clock"], clock["rate"]) == (517, 0.5)
    assert (rewind["rewind"], rewind["for"], rewind["speed"]) == (506, 3, 0.25)


@pytest.fixture
def saved(daemon, tmp_path):
    direct(daemon, "roster 1=Lead 2=Bass 3=Drums", "rail r 0,1,0 4,1,0 4,1,4 --straight",
           "set main target=Lead look_at=Bass fov=35", "set dolly mode=rail rail=r",
           "set all group=1,2,3 weights=3,2,1", "take dolly")
    path = tmp_path / "setup.jsonl"
    path.write_text(daemon.run("save").stdout)
    return path


def test_a_set_up_has_names_and_only_what_is_not_a_default(saved):
    assert json_lines(saved.read_text())[1:] == [
        cue(0, target="Lead", look_at="Bass", fov=35), cue(0, "dolly", mode="rail", rail="r"),
        cue(0, "all", group=["Lead", "Bass", "Drums"], weights=[3, 2, 1]),
        {"t": 0, "take": "dolly"}]


def test_a_set_up_follows_the_same_names_under_other_ids(daemon, saved):
    direct(daemon, "roster 501=Lead 1=Bass 77=Drums", "set main yaw=40", "set house", room="two")
    assert daemon.run("load", saved, "--room", "two").stderr == ""
    first, second = daemon.get(), daemon.get("--room", "two")
    assert second["cameras"]["main"] == {**first["cameras"]["main"], "target": 501, "look_at": 1}
    assert second["cameras"]["all"]["group"] == [501, 1, 77] and "house" in second["cameras"]
    assert (second["program"], second["rails"]) == ("dolly", first["rails"])
    assert len(second["roster"]) == 3


def test_a_missing_name_is_reported_and_an_understudy_takes_the_part(daemon, saved):
    direct(daemon, "roster 5=Lead 6=Sub 7=Drums", room="two")
    said = daemon.run("load", saved, "--room", "two").stderr
    assert '"main" is loaded without "Bass"' in said and '"all" is loaded without "Bass"' in said
    group = daemon.get("--room", "two")["cameras"]["all"]
    assert (group["group"], group["weights"]) == ([5, 7], [3, 1])
    assert daemon.run("load", saved, "bass=Sub", "--room", "two").stderr == ""
    assert daemon.get("--room", "two")["cameras"]["all"]["group"] == [5, 6, 7]


def test_what_watch_printed_loads_by_the_names_on_its_roster(daemon, saved):
    saved.write_text(daemon.run("watch", "--for", 0).stdout)
    direct(daemon, "roster 501=Lead 502=Bass 503=Drums", room="two")
    daemon.run("load", saved, "--room", "two")
    room = daemon.get("--room", "two")
    assert room["cameras"]["main"]["target"] == 501 and len(room["roster"]) == 3


def test_a_name_that_would_not_read_back_is_saved_as_its_id(daemon):
    direct(daemon, "roster 1=Twin 2=Twin 3=1 4=none", "set main group=1,3,4,5")
    done = daemon.run("save")
    assert json_lines(done.stdout)[0]["set"]["group"] == [1, 3, 4, 5]
    assert done.stderr.count("keeps the id") == 4


@pytest.mark.parametrize("bad, cause", [(cue(0, fov=500), "1 to 179"),
                                        ({"t": 0, "take": "nowhere"}, "no camera"),
                                        ({"t": 0, "mark": "go"}, "camsync replay")])
def test_a_set_up_with_a_bad_line_changes_nothing(daemon, tmp_path, bad, cause):
    said = daemon.run("load", write_lines(tmp_path / "setup", cue(0), bad), status=2).stderr
    assert "setup:2: " in said and cause in said and daemon.get()["rev"] == 0


def test_retarget_points_every_camera_at_the_understudy(daemon, saved):
    before = daemon.get()
    daemon.run("retarget", "Bass", "Lead", "--blend", 1)
    room = daemon.get()
    assert room["cameras"]["main"] == {**before["cameras"]["main"], "look_at": 1}
    assert (room["cameras"]["all"]["group"], room["cameras"]["all"]["weights"]) == ([1, 3], [3, 1])
    assert room["rev"] == before["rev"] + 2 and changes(daemon)[-1]["blend"] == 1
    assert "no camera is on" in daemon.run("retarget", "Bass", 9).stderr
    assert "Nobody" in daemon.run("retarget", "Lead", "Nobody", status=2).stderr


@pytest.mark.parametrize("first, second", [
    ("main", "Main"), ("main", "main "), ("café", unicodedata.normalize("NFD", "café"))])
def test_a_name_that_reads_like_another_is_a_second_camera_and_a_warning(daemon, tmp_path, first,
                                                                         second):
    warning = f'"{second}" is a second camera, beside "{first}"'
    sheet = write_lines(tmp_path / "cues", cue(0, first), cue(1, "other"), cue(2, second),
                        cue(3, second))
    said = camsync("solve", sheet, "--camera", second).stderr
    assert f"cues:3: {warning}" in said and said.count("second camera") == 1
    daemon.run("set", first)
    assert warning in daemon.run("set", second).stderr
    assert list(daemon.get()["cameras"]) == [first, second]


def test_bars_and_beats_follow_the_tempo_and_its_changes(tmp_path):
    sheet = write_lines(tmp_path / "cues", {"bar": 3, "tempo": 60, "beats_per_bar": 3},
                        {"t": 1, "Tempo": "120"}, {"bar": 1, "camera": "bar", "set": {}},
                        {"bar": 2, "beat": 3.5, "camera": "bar", "set": {}, "blend_beats": 2.5},
                        {"bar": 4, "beat": 2, "take": "bar", "blend": 7}, {"t": 2, "mark": "beat"})
    assert [(line["t"], line.get("blend"))
            for line in json_lines(camsync("log", sheet).stdout)] == [
        (1, None), (2, None), (4.25, 1.75), (9, 7)]


@pytest.mark.parametrize("lines, cause", [
    ([cue(0), {"bar": 2, "mark": "a"}], "sets the tempo"),
    ([{"tempo": 120}, {"bar": 2, "beat": 5, "mark": "a"}], "no beat 5"),
    ([{"tempo": 120}, {"bar": 0, "mark": "a"}], "out of range"),
    ([{"tempo": 120}, {"bar": 2, "t": 1, "mark": "a"}], "either"),
    ([{"tempo": 120}, {"tempo": 90}], 'needs its "bar"'),
    ([cue(0), {"tempo": 0}], "out of range"),
    ([{"tempo": 120}, {"bar": 1, "camera": "a", "set": {"fov": 0}}], "1 to 179"),
])
def test_a_bad_musical_time_is_named_with_its_line(tmp_path, lines, cause):
    said = camsync("log", write_lines(tmp_path / "cues", *lines), status=2).stderr
    assert "cues:2: " in said and cause in said


def test_a_clip_can_start_later_and_go_round_again(tmp_path):
    (tmp_path / "clip").write_text("HIERARCHY ROOT Hips { OFFSET 0 1 0 CHANNELS 1 Xposition }\n"
                                   "MOTION\nFrames: 3\nFrame Time: 1\n0\n1\n2\n")
    sheet = write_lines(tmp_path / "cues", cue(0, target=1, position_smoothing=0, deadzone=0))
    clip = sheet, "--player", f"1={tmp_path}/clip", "--scale", 1, "--fps", 1

    def places(*more):
        return [None if pose["lost"] else pose["pivot"][0] for pose in solve(*clip, *more)]

    assert places("--offset", "1=2") == [None, None, 0, 1, 2]
    assert places("--offset", "1=-1", "--loop", "--to", 5) == [1, 2, 0, 1, 2, 0]
    assert "no track or clip has player 2" in camsync("solve", *clip, "--offset", "2=1",
                                                      status=2).stderr


def test_keys_taken_from_a_camera_make_a_move_through_its_poses(daemon, tmp_path):
    stops = {0: "anchor=0,2,0 yaw=10 fov=50", 4: "anchor=6,3,1 yaw=70 fov=30 roll=15",
             1.5: "anchor=2,2,5 yaw=20 pitch=30 fov=40 roll=0"}
    poses = {}
    for time, settings in stops.items():
        direct(daemon, f"set hand mode=world position_smoothing=0 deadzone=0 {settings}")
        daemon.run("key", "move", "--camera", "hand", "--at", time)
        poses[time] = json_lines(daemon.run("follow", "--for", 0, "--delay", 0).stdout)[0]
    rail = json.loads(daemon.run("save").stdout.splitlines()[0])
    assert [key["time"] for key in rail["keys"]] == [0, 1.5, 4]
    sheet = write_lines(tmp_path / "cues", rail, cue(0, mode="rail", rail="move", rail_speed=1))
    for time, wanted in poses.items():
        pose, = solve(sheet, "--from", time, "--to", time)
        for key in "position", "forward", "up", "fov":
            assert pose[key] == approx(wanted[key], abs=1e-3)


def test_a_key_is_refused_where_the_pose_would_be_a_guess(daemon):
    assert "no camera" in daemon.run("key", "move", status=1).stderr
    direct(daemon, "set main target=1")
    assert "--feed" in daemon.run("key", "move", status=1).stderr
    assert daemon.get()["rails"] == {}
