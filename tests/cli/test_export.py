"""glTF, chan, FreeD and OpenTrackIO. test_export_readers.py has other programs read them."""

import base64
import json
import math
import struct

import pytest
from pytest import approx

from cues import cue, solve, write_lines
from exports import EXAMPLE, busy_shot, read_opentrackio, streamed
from programs import camsync, json_lines


def keys(gltf, index):
    accessor = gltf["accessors"][index]
    view = gltf["bufferViews"][accessor["bufferView"]]
    data = base64.b64decode(gltf["buffers"][0]["uri"].split(",")[1])
    width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
    return list(struct.iter_unpack(f"<{width}f", data[view["byteOffset"]:][:view["byteLength"]]))


def animation(gltf):
    clip = gltf["animations"][0]
    return {"time": keys(gltf, clip["samplers"][0]["input"]),
            **{channel["target"]["path"]: keys(gltf, clip["samplers"][channel["sampler"]]["output"])
               for channel in clip["channels"]}}


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


@pytest.fixture
def example(tmp_path):
    return write_lines(tmp_path / "example", cue(0, 'a "b"', mode="world", anchor=[1, 2, 3],
                                                 distance=0, yaw=-30, pitch=10))


def test_gltf_has_the_worked_example_and_no_extension_for_a_fixed_lens(example):
    gltf = json.loads(camsync("solve", example, "--format", "gltf", "--camera", 'a "b"').stdout)
    node, = gltf["nodes"]
    assert (node["name"], node["translation"]) == ('a "b"', [1, 2, 3])
    assert node["rotation"] == approx([-0.084186, 0.257834, 0.022558, 0.962250], abs=1e-6)
    lens = gltf["cameras"][0]["perspective"]
    assert (lens["yfov"], lens["aspectRatio"]) == approx((1.047198, 16 / 9))
    assert "extensionsUsed" not in gltf


def test_gltf_has_a_key_for_each_frame_from_time_0_and_never_flips_a_quaternion(tmp_path):
    shot = *busy_shot(tmp_path), "--from", 0.25
    done = camsync("solve", *shot, "--format", "gltf")
    clip, poses = animation(json.loads(done.stdout)), solve(*shot)
    assert "--format chan" in done.stderr
    assert [time for time, in clip["time"]] == approx([k / 24 for k in range(len(poses))])
    assert [math.degrees(fov) for fov, in clip["pointer"]] == approx([p["fov"] for p in poses])
    for position, rotation, pose in zip(clip["translation"], clip["rotation"], poses):
        assert math.dist(position, pose["position"]) < 1e-5
        assert abs(dot(rotation, pose["rotation"])) == approx(1, abs=1e-6)
    assert all(dot(a, b) > 0 for a, b in zip(clip["rotation"], clip["rotation"][1:]))


def test_gltf_warns_where_its_floats_are_coarse_and_prints_nothing_after_an_error(tmp_path):
    far = write_lines(tmp_path / "far", cue(0, anchor=[50000, 0, 0]))
    assert "1 mm" in camsync("solve", far, "--format", "gltf").stderr
    assert camsync("solve", far, "--format", "gltf", "--camera", "other", status=2).stdout == ""


def test_chan_has_the_worked_example(example):
    line = camsync("solve", example, "--format", "chan").stdout
    assert [float(word) for word in line.split()] == [1, 1, 2, 3, -10, 30, 0, 60]


def test_an_export_opens_on_the_first_pose_and_ends_on_the_last_change(tmp_path):
    sheet = write_lines(tmp_path / "cues", cue(0.15, fov=25), cue(0.31, fov=30))
    lines = camsync("solve", sheet, "--fps", 10, "--format", "chan").stdout.splitlines()
    assert [(int(line.split()[0]), float(line.split()[-1])) for line in lines] == [
        (1, 25), (2, 25), (3, 25), (4, 25), (5, 30)]
    done = camsync("solve", sheet, "--fps", 10, "--format", "chan", "--to", 0.1)
    assert len(done.stdout.splitlines()) == 2 and "no camera" in done.stderr


def test_chan_counts_whole_turns(tmp_path):
    sheet = write_lines(tmp_path / "spin", cue(0, mode="world", spin=-180))
    lines = camsync("solve", sheet, "--format", "chan", "--fps", 2, "--to", 4).stdout.splitlines()
    assert [float(line.split()[5]) for line in lines] == approx([90 * k for k in range(9)])


def freed(daemon, *options):
    datagrams, done = streamed(daemon, "--freed", *options)
    assert len(datagrams) == sum(1 for pose in json_lines(done.stdout) if pose["camera"]) > 0
    return datagrams[-1], done.stderr


def test_freed_is_the_first_vector_byte_for_byte(daemon):
    daemon.run("set", "main", *EXAMPLE)
    assert freed(daemon)[0] == bytes.fromhex(
        "D1 01 F10000 FB0000 000000 00FA00 FD1200 01F400 000000 000000 0000 84")


def test_freed_has_the_second_vectors_id_pan_tilt_and_place_and_says_once_that_it_clamps(daemon):
    daemon.run("set", "main", "mode=world", "anchor=-500,1.2345,0", "distance=0", "yaw=179.5",
               "pitch=-45.25")
    message, said = freed(daemon, "--source", 255, "--origin", "0, 0, 0.000015625")
    assert message[:8] == bytes.fromhex("D1 FF 59C000 16A000")
    assert message[11:20] == bytes.fromhex("800000 000001 0134A0")
    assert sum(message) % 256 == 0x40 and said.count("131 m") == 1


def test_freed_rolls_a_camera_that_has_gone_over_the_top_and_maps_its_zoom(daemon):
    daemon.run("set", "main", *EXAMPLE[:4], "pitch=-80", "pitch_trim=40", "fov=30")
    message, _ = freed(daemon, "--freed-zoom", "90,0.1e2")
    pan, tilt, roll, *_, zoom = (int.from_bytes(message[at:at + 3], "big", signed=True)
                                 for at in range(2, 23, 3))
    assert (pan / 32768, tilt / 32768, roll / 32768, zoom) == (150, 60, 180, 3071)


def test_nothing_is_streamed_while_there_is_no_camera(daemon):
    assert streamed(daemon, "--freed")[0] == streamed(daemon, "--opentrackio")[0] == []


def test_the_opentrackio_reader_of_these_tests_takes_the_published_vector():
    assert read_opentrackio(bytes.fromhex("4F54726B 00 01 0001 00000000 8002 14FC 7B7D")) == (1, {})


@pytest.mark.parametrize("fps, num, denom", [(60, 60, 1), (29.97, 30000, 1001), (12.5, 125, 10)])
def test_opentrackio_has_the_worked_example_in_sequence(daemon, fps, num, denom):
    daemon.run("set", "main", *EXAMPLE)
    datagrams, _ = streamed(daemon, "--opentrackio", "--fps", fps)
    sequences, samples = zip(*map(read_opentrackio, datagrams))
    assert list(sequences) == list(range(1, len(samples) + 1))
    assert [each["timing"]["sequenceNumber"] for each in samples] == list(range(len(samples)))
    sample = samples[-1]
    assert sample["protocol"] == {"name": "OpenTrackIO", "version": [1, 0, 1]}
    assert sample["sourceNumber"] == 1 and sample["sourceId"] == samples[0]["sourceId"]
    assert sample["timing"]["sampleRate"] == {"num": num, "denom": denom}
    assert sample["static"]["camera"]["activeSensorPhysicalDimensions"] == approx(
        {"width": 36, "height": 20.25})
    assert sample["lens"] == approx({"pinholeFocalLength": 17.537}, abs=1e-3)
    transform, = sample["transforms"]
    assert transform["translation"] == approx({"x": 1, "y": -3, "z": 2})
    assert transform["rotation"] == approx({"pan": 30, "tilt": -10, "roll": 0})


@pytest.mark.parametrize("options, cause", [
    ("--freed 127.0.0.1", "HOST:PORT"),
    ("--opentrackio 127.0.0.1:70000", "HOST:PORT"),
    ("--freed {own} --origin 1,2", "X,Y,Z"),
    ("--freed {own} --freed-zoom 30,30", "two different"),
    ("--freed-zoom 90,10", "needs --freed"),
    ("--origin 1,2,3", "need --freed"),
])
def test_a_bad_stream_option_is_named(daemon, options, cause):
    options = options.format(own=daemon.address).split()
    assert cause in daemon.run("follow", "--for", 0, *options, status=2).stderr
