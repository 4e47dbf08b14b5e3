"""What camsync exports, as Khronos's validator, Blender and OpenTrackIO's schema read it."""

import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest

from cues import cue, solve, write_lines
from exports import EXAMPLE, busy_shot, read_opentrackio, streamed
from programs import camsync

pytestmark = pytest.mark.slow

CHECKERS = Path(__file__).parent / "checkers"


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = shutil.copytree(CHECKERS, tmp_path_factory.mktemp("node") / "checkers")
    subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"],
                   cwd=folder, check=True)
    return lambda *words: json.loads(subprocess.check_output(["node", folder / "check.js", *words]))


def rolling_shot(folder):
    shot = busy_shot(folder)
    with open(shot[0], "a") as sheet:
        print(json.dumps(cue(1, roll=170, aperture=2, blend=1.5)), file=sheet)
    return shot


def export(folder, kind, *shot):
    path = folder / f"shot.{kind}"
    path.write_text(camsync("solve", *shot, "--format", kind).stdout)
    return path


@pytest.mark.parametrize("part", [[], ["--camera", "wide"], ["--from", 4], ["--fps", 29.97]])
def test_khronoss_validator_finds_no_error_and_no_warning(tmp_path, check, part):
    issues = check("gltf", export(tmp_path, "gltf", *busy_shot(tmp_path), *part))
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


def test_khronoss_validator_takes_a_file_with_players_a_level_and_a_lens(tmp_path, check):
    (tmp_path / "floor.obj").write_text("v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\n")
    late = write_lines(tmp_path / "late",
                       {"t": 1, "player": 2, "head": [1, 2, 0], "hips": [1, 1, 0],
                        "left_foot": [1, 0, 0], "left_hand": [1, 2, 0]})
    issues = check("gltf", export(tmp_path, "gltf", *rolling_shot(tmp_path), "--track", late,
                                  "--scene", "--level", tmp_path / "floor.obj"))
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


def up_of(pose):
    x, y, z, w = pose["rotation"]
    return 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)


@pytest.mark.parametrize("kind", ["gltf", "chan"])
@pytest.mark.parametrize("make_shot", [busy_shot, rolling_shot])
def test_blender_has_the_camera_in_the_right_place_on_each_frame(tmp_path, kind, make_shot):
    shot, out = make_shot(tmp_path), tmp_path / "frames.json"
    poses = solve(*shot)
    subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1",
                    "--python", CHECKERS / "in_blender.py", "--", export(tmp_path, kind, *shot),
                    str(len(poses)), out], check=True, timeout=300,
                   env={"PATH": "/usr/bin:/bin", "HOME": tmp_path})
    frames = json.loads(out.read_text())
    assert len(frames) == len(poses) == 97
    for frame, pose in zip(frames, poses):
        for name, (x, y, z) in {"position": pose["position"], "forward": pose["forward"],
                                "up": up_of(pose)}.items():
            assert math.dist(frame[name], [x, -z, y]) < 1e-4, (name, pose["t"])
        # Blender 3.4 does not read an animated FOV from glTF.
        lens = pose if kind == "chan" else poses[0]
        assert frame["fov"] == pytest.approx(lens["fov"], abs=1e-3)


def test_opentrackio_samples_meet_the_schema(tmp_path, check, daemon, shared):
    daemon.run("set", "main", *EXAMPLE, "spin=500", "shake=3", "focus=3", "aperture=4")
    datagrams, _ = streamed(daemon, "--opentrackio", "--fps", 59.94, "--aspect", "9:16")
    samples = [read_opentrackio(each)[1] for each in datagrams]
    path = tmp_path / "samples.json"
    path.write_text(json.dumps([*samples, {**samples[0], "lens": {"focalLength": 1}}]))
    *ours, spoilt = check("schema", shared / "opentrackio/schema.json", path)
    assert ours == [[]] * len(samples) and spoilt
