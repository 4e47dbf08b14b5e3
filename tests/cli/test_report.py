"""solve --level and solve --report, on shots whose scores follow from their geometry."""

import json

import pytest
from cues import STILL, cue, solve, write_lines
from programs import camsync
from pytest import approx

FIXED = {"mode": "turret", "position_smoothing": 0, "rotation_smoothing": 0, "deadzone": 0}


def box(path, low, high):
    """An OBJ file of one solid, with its faces wound outward."""
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1])
               for z in (low[2], high[2])]
    faces = "1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"
    path.write_text("".join("v %g %g %g\n" % corner for corner in corners)
                    + "".join(f"f {face}\n" for face in faces))
    return "--level", path


@pytest.fixture
def report(tmp_path):
    def run(cues, samples, *more):
        return json.loads(camsync("solve", write_lines(tmp_path / "cues", *cues), "--track",
                                  write_lines(tmp_path / "track", *samples), "--report", "--json",
                                  *more).stdout)
    return run


def at(t, x, z=0, player=1, **more):
    return {"t": t, "player": player, "head": [x, 1.6, z], **more}


def test_a_level_stops_a_camera_that_avoids_walls(tmp_path):
    shot = (write_lines(tmp_path / "cues", cue(0, target=1, pitch=0, distance=5, avoid=0.25)),
            "--track", write_lines(tmp_path / "track", STILL))
    pose, = solve(*shot, *box(tmp_path / "wall.obj", (-9, -9, 2), (9, 9, 3)))
    assert pose["position"] == approx([0, 1.6, 1.75], abs=0.01)


@pytest.mark.parametrize("text, cause", [(None, "No such file"),
                                         ("v 0 0 0\nf 1 2 3\n", "wall.obj")])
def test_a_level_that_cannot_be_read_is_named(tmp_path, text, cause):
    if text:
        (tmp_path / "wall.obj").write_text(text)
    done = camsync("solve", write_lines(tmp_path / "cues", cue(0)), "--level",
                   tmp_path / "wall.obj", status=2)
    assert cause in done.stderr and not done.stdout


def test_a_runner_is_seen_for_the_share_of_the_way_that_a_pillar_does_not_cover(report, tmp_path):
    # From 10 m, a sheet 1 m wide and half way there hides 2 m of the 10 m run.
    score = report([cue(0, target=1, anchor=[0, 1.6, 10], **FIXED)], [at(0, -5), at(10, 5)],
                   *box(tmp_path / "pillar.obj", (-0.5, 0, 5), (0.5, 3, 5.001)))
    assert (score["frames"], score["inside_wall"], score["jumps_per_minute"]) == (601, 0, 0)
    assert score["seen"] == approx(0.8, abs=0.005)
    assert score["median_distance"] == approx((10**2 + 2.5**2) ** 0.5, abs=0.01)
    assert score["turn_max"] == approx(5.73, abs=0.01)  # 1 m/s at 10 m


def test_frames_inside_a_wall_too_close_or_out_of_the_picture_are_counted(report, tmp_path):
    cues = [cue(0, target=1, mode="world", pitch=0, distance=4), cue(1, distance=2.5),
            cue(2, distance=0.5), cue(3, yaw_trim=90)]
    score = report(cues, [STILL], "--to", 3.99, *box(tmp_path / "w.obj", (-1, 0, 3), (1, 3, 5)))
    assert (score["frames"], score["inside_wall"]) == (240, 60)
    assert (score["seen"], score["close"]) == (0.5, 0.5)
    assert score["jumps_per_minute"] == approx(2 * 15)
    assert (score["turn_p99"], score["turn_max"]) == (0, approx(90 * 60))


def test_a_warp_is_left_out_and_keeping_up_with_a_fast_subject_is_no_jump(report):
    score = report([cue(0, target=1, position_smoothing=0, deadzone=0)],
                   [at(0, 0), at(1, 60), at(1.5, 900, warp=True), at(2, 900)])
    assert (score["left_out"], score["jumps_per_minute"], score["seen"]) == (2, 0, 1)
    assert score["inside_wall"] is score["casts_mean"] is None


def test_the_way_into_an_instant_replay_and_out_of_it_are_cuts(report):
    cues = [cue(0, target=1, anchor=[0, 1.6, 10], **FIXED), {"t": 5, "rewind": 1, "for": 1}]
    score = report(cues, [at(0, -5), at(10, 5)])
    assert score["left_out"] == 4 and score["turn_max"] < 6


def test_a_group_is_scored_where_its_members_see_each_other(report):
    # The second player walks from 4 m to 20 m.
    cues = [cue(0, group=[1, 2], anchor=[0, 1.6, 0], mode="world", pitch=0, distance=10,
                position_smoothing=0, deadzone=0, fov=30)]
    score = report(cues, [at(0, 0), at(0, 4, player=2), at(16, 20, player=2)])
    reach = 2 * 10 * 0.267949 * 16 / 9  # the widest pair that the lens holds from 10 m
    assert score["together"] == approx((12 - 4) / 16, abs=0.005)
    assert score["all_seen"] == approx((reach - 4) / 16, abs=0.005)
    assert score["seen_together"] == approx((reach - 4) / (12 - 4), abs=0.005)


def test_another_player_in_the_way_is_told_apart_from_a_wall(report):
    score = report([cue(0, target=1, anchor=[0, 1.6, 10], **FIXED)],
                   [STILL, at(0, 0, 5, player=2), {"t": 1, "player": 2, "gone": True}],
                   "--to", 3.99)
    assert (score["seen"], score["behind_player"]) == (1, 0.25)


def test_a_joiner_is_out_of_step_only_with_a_camera_that_is_slow_to_forget(report):
    run = [at(t, 10 * (t // 2 % 2)) for t in range(0, 31, 2)]
    assert report([cue(0, target=1, deadzone=0)], run)["joiner_in_step"] == 1
    slow = report([cue(0, target=1, deadzone=0, position_smoothing=5)], run)
    assert slow["joiner_in_step"] == 0 and slow["frame_rate_gap"] < 1e-3


def test_the_table_is_short_and_counts_the_casts(tmp_path):
    done = camsync("solve", write_lines(tmp_path / "cues", cue(0, target=1, avoid=0.2)), "--track",
                   write_lines(tmp_path / "track", STILL), "--to", 1, "--report",
                   *box(tmp_path / "w.obj", (5, 0, 5), (6, 1, 6)))
    rows = {line[:52].strip(): line[52:].split() for line in done.stdout.splitlines()}
    assert len(rows) < 20 and rows["the head is in the picture, clear of walls"] == ["100.0", "%"]
    assert float(rows["casts a frame"][0]) >= 1
