"""Roll, focus and aperture in every export, and the players and level in glTF."""

import base64
import json
import math
import struct
import time

import pytest
from cues import cue, write_lines
from exports import EXAMPLE, read_opentrackio, streamed
from programs import camsync
from pytest import approx

LENS = {"roll": 20, "focus": 4, "aperture": 2.8}


@pytest.fixture
def rolled(tmp_path):
    return write_lines(tmp_path / "cues", cue(0, mode="world", anchor=[1, 2, 3], distance=0,
                                              pitch=0, **LENS))


@pytest.fixture
def live(daemon):
    daemon.run("set", "main", *EXAMPLE, *(f"{name}={value}" for name, value in LENS.items()))
    return daemon


def test_chan_turns_about_z_against_the_roll_and_says_what_it_cannot_hold(rolled):
    done = camsync("solve", rolled, "--format", "chan", "--aspect", "4:3")
    assert [float(word) for word in done.stdout.split()] == [1, 1, 2, 3, 0, 0, -20, 60]
    assert all(note in done.stderr for note in ("36 x 27 mm", "ZXY", "focus or aperture"))


def test_gltf_has_the_roll_in_its_rotation_and_the_lens_in_its_extras(rolled):
    gltf = json.loads(camsync("solve", rolled, "--format", "gltf", "--to", 1, "--fps", 1).stdout)
    half = math.radians(10)
    assert gltf["nodes"][0]["rotation"] == approx([0, 0, -math.sin(half), math.cos(half)], abs=1e-6)
    assert gltf["cameras"][0]["extras"] == {"focus": [4, 4], "aperture": approx([2.8, 2.8])}


@pytest.mark.parametrize("mapping, focus", [([], 4000), (["--freed-focus", "2,8"], 2730)])
def test_freed_has_roll_focus_and_aperture(live, mapping, focus):
    message = streamed(live, "--freed", *mapping)[0][-1]
    assert int.from_bytes(message[8:11], "big", signed=True) == 20 * 32768
    assert (int.from_bytes(message[23:26], "big"), int.from_bytes(message[26:28], "big")) == (
        focus, 280)
    assert sum(message) % 256 == 0x40


def test_opentrackio_has_roll_focus_and_aperture_and_is_stamped_in_tai(live):
    before = time.time()
    sample = read_opentrackio(streamed(live, "--opentrackio")[0][-1])[1]
    stamp = sample["timing"]["sampleTimestamp"]
    assert before <= stamp["seconds"] + stamp["nanoseconds"] / 1e9 - 37 <= time.time()
    assert sample["transforms"][0]["rotation"] == approx({"pan": 30, "tilt": -10, "roll": 20})
    assert sample["lens"] == approx(
        {"pinholeFocalLength": 17.537, "focusDistance": 4, "fStop": 2.8}, abs=1e-3)


@pytest.mark.parametrize("source, discarded", [(0, True), (1, False), (200, False), (201, True)])
def test_a_source_number_that_opentrackio_receivers_discard_is_warned_of(daemon, source, discarded):
    _, done = streamed(daemon, "--opentrackio", "--source", source)
    assert ("discard" in done.stderr) == discarded


def test_the_multicast_address_is_that_of_the_source_number(daemon):
    """The room has no camera, so nothing is sent."""
    follow = "follow", "--for", 0, "--opentrackio", "multicast", "--source"
    assert "239.135.1.7:55555" in daemon.run(*follow, 7).stderr
    assert "from 1 to 200" in daemon.run(*follow, 201, status=2).stderr


def floats(gltf, index):
    view = gltf["bufferViews"][gltf["accessors"][index]["bufferView"]]
    data = base64.b64decode(gltf["buffers"][0]["uri"].split(",")[1])
    return list(struct.unpack_from(f"<{view['byteLength'] // 4}f", data, view["byteOffset"]))


def test_gltf_can_hold_the_players_by_name_and_the_level(tmp_path):
    sheet = write_lines(tmp_path / "cues", cue(0, target=1), {"t": 0, "roster": 1, "name": "Ada"})
    track = write_lines(tmp_path / "track",
                        {"t": 0, "player": 1, "head": [0, 2, 0], "root": [0, 0, 0], "height": 2},
                        {"t": 2, "player": 1, "head": [4, 2, 0], "root": [4, 0, 0]},
                        {"t": 1, "player": 9, "head": [1, 1, 1], "height": 0.25},
                        {"t": 2, "player": 9, "gone": True})
    (tmp_path / "floor.obj").write_text("v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\n")
    gltf = json.loads(camsync("solve", sheet, "--track", track, "--level", tmp_path / "floor.obj",
                              "--format", "gltf", "--scene", "--fps", 1).stdout)
    names = [node["name"] for node in gltf["nodes"]]
    assert names == ["program", "level", "Ada", "Ada head", "Ada root", "player 9", "player 9 head"]
    clip = gltf["animations"][0]
    keys = {(names[channel["target"]["node"]], channel["target"]["path"]):
            floats(gltf, clip["samplers"][channel["sampler"]]["output"])
            for channel in clip["channels"]}
    assert keys["Ada head", "translation"] == [0, 2, 0, 2, 2, 0, 4, 2, 0]
    assert keys["Ada root", "translation"] == [0, 1, 0, 2, 1, 0, 4, 1, 0]
    assert keys["player 9 head", "scale"] == [0] * 3 + [0.125] * 3 + [0] * 3
    floor = gltf["meshes"][gltf["nodes"][1]["mesh"]]["primitives"][0]
    assert floats(gltf, floor["attributes"]["POSITION"]) == [-9, 0, -9, 0, 0, 9, 9, 0, -9]
    assert "--format gltf" in camsync("solve", sheet, "--scene", status=2).stderr
