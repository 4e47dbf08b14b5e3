"""Real motion capture, against positions from another BVH reader."""

import json
import math

import pytest
from cues import cue, solve, widest_gap, write_lines

CLIPS = ["walk", "run", "jump", "pirouette", "dance", "hop", "salsa_a", "salsa_b"]
RIGID = {"target": 1, "deadzone": 0, "position_smoothing": 0}


def reference(shared, name):
    facts = json.loads((shared / "motion/expected.json").read_text())[f"{name}.bvh"]
    return facts, ["--player", f"1={shared}/motion/{name}.bvh"]


@pytest.mark.parametrize("name", CLIPS)
def test_bones_are_within_a_millimetre(shared, tmp_path, name):
    facts, player = reference(shared, name)
    for bone in facts["samples"][0].keys() - {"frame"}:
        poses = solve(write_lines(tmp_path / "cues", cue(0, bone=bone, **RIGID)), *player,
                      "--scale", facts["metres_per_unit"], "--fps", 1 / facts["frame_time"])
        assert len(poses) == facts["frames"]
        for sample in facts["samples"]:
            assert math.dist(poses[sample["frame"]]["pivot"], sample[bone]) < 0.001


@pytest.mark.parametrize("name", CLIPS)
def test_the_guessed_scale_is_within_a_tenth(shared, tmp_path, name):
    facts, player = reference(shared, name)
    sample = facts["samples"][0]
    time = sample["frame"] * facts["frame_time"]
    pose, = solve(write_lines(tmp_path / "cues", cue(0, **RIGID)), *player,
                  "--from", time, "--to", time)
    assert pose["pivot"][1] == pytest.approx(sample["head"][1], rel=0.1)


def test_the_camera_stays_in_front_of_a_walker(shared, tmp_path):
    _, player = reference(shared, "walk")
    poses = solve(write_lines(tmp_path / "cues", cue(0, target=1)), *player, "--from", 1)
    assert min(-pose["forward"][2] for pose in poses) > 0.95


@pytest.mark.parametrize("mode, bound", [("world", 0.005), ("body", 0.020)])
@pytest.mark.parametrize("name", CLIPS)
def test_viewers_at_30_and_144_fps_agree(shared, tmp_path, name, mode, bound):
    """Compared at the six instants a second that both show. The head in salsa_a has a capture
    glitch of 30 cm, so that clip only has to stay within the glitch."""
    facts, player = reference(shared, name)
    cues = write_lines(tmp_path / "cues", cue(0.5, target=1, mode=mode))
    slow, fast = (solve(cues, *player, "--scale", facts["metres_per_unit"], "--from", 0.5,
                        "--fps", fps)[::fps // 6] for fps in (30, 144))
    gap = widest_gap(slow, fast)
    print(f"{name} in {mode}: {gap * 1000:.1f} mm")
    assert gap < (0.3 if name == "salsa_a" else bound)
