"""--axes: every position that a command takes or prints is in that engine's axes and units."""

import math

import pytest
from cues import cue, solve, write_lines
from programs import camsync, json_lines
from pytest import approx

# The point (1, 2, 3), and the direction of heading 30 and tilt -10, from each engine's manual.
ENGINES = {
    "godot": ([1, 2, 3], [-0.492404, -0.173648, -0.852869]),
    "unity": ([1, 2, -3], [-0.492404, -0.173648, 0.852869]),
    "unreal": ([-300, 100, 200], [0.852869, -0.492404, -0.173648]),
    "source": ([-118.1102, -39.3701, 78.7402], [0.852869, 0.492404, -0.173648]),
    "blender": ([1, -3, 2], [-0.492404, 0.852869, -0.173648]),
}


@pytest.mark.parametrize("axes", ENGINES)
def test_what_is_typed_is_stored_in_metres_and_printed_as_it_was_typed(daemon, axes):
    point, forward = ENGINES[axes]
    typed = ",".join(map(str, point))
    daemon.run("set", "main", "mode=world", f"anchor={typed}", "distance=0", "yaw=-30", "pitch=10",
               "--axes", axes)
    daemon.run("rail", "r", "0,0,0", typed, "--axes", axes)
    for flags, wanted in ([], [1, 2, 3]), (["--axes", axes], point):
        room = daemon.get(*flags)
        printed = [room["cameras"]["main"]["anchor"], room["rails"]["r"]["points"][1]]
        for text in (daemon.run("watch", "--for", 0, *flags), daemon.run("save", *flags),
                     camsync("log", daemon.data / "default.camlog", *flags)):
            printed += [line["points"][1] if "points" in line else line["set"]["anchor"]
                        for line in json_lines(text.stdout) if "take" not in line]
        assert printed == [approx(wanted, abs=0.01)] * 8
    pose, = json_lines(daemon.run("follow", "--for", 0, "--delay", 0, "--axes", axes).stdout)
    assert pose["position"] == approx(point, abs=0.01)
    assert pose["forward"] == approx(forward, abs=1e-6)


@pytest.mark.parametrize("command", ["replay", "load"])
def test_a_sheet_in_an_engines_axes_is_stored_in_metres(daemon, tmp_path, command):
    sheet = write_lines(tmp_path / "cues", cue(0, anchor=[1500000, 0, 0]))
    daemon.run(command, sheet, "--axes", "unreal")
    assert daemon.get()["cameras"]["main"]["anchor"] == [0, 0, -15000]


def test_a_track_and_a_level_in_unreals_axes_give_a_shot_in_them(tmp_path):
    sheet = write_lines(tmp_path / "cues", cue(0, target=1, pitch=0, distance=4, avoid=0.2))
    track = write_lines(tmp_path / "track", {"t": 0, "player": 1, "head": [0, 0, 160],
                                             "facing": 90, "height": 180})
    (tmp_path / "wall.obj").write_text("v -900 200 -900\nv 900 200 -900\nv 0 200 900\nf 1 2 3\n")
    shot = sheet, "--track", track, "--axes", "unreal"
    pose, = solve(*shot)
    assert pose["position"] == approx([0, 400, 160], abs=1e-3)
    assert pose["up"] == approx([0, 0, 1]) and pose["focus"] == approx(400)
    pose, = solve(*shot, "--level", tmp_path / "wall.obj")
    assert math.dist(pose["position"], [0, 180, 160]) < 1


def test_an_unknown_engine_is_refused_with_those_that_are_known(daemon):
    assert "unity|unreal" in daemon.run("get", "--axes", "cryengine", status=2).stderr
