"""The cookbook's two shots for a real match, and agreement between viewers, on recorded play."""

import json
import math

import pytest

from programs import ROOT, camsync, json_lines

MAPS = ["oa_dm3", "oa_dm4", "wrackdm17"]
PLAYERS = range(1, 7)


def cookbook(name):
    return json_lines((ROOT / f"docs/shots/{name}.jsonl").read_text())[0]["set"]


@pytest.fixture
def solve(tmp_path):
    def run(shot, *flags):
        sheet = tmp_path / "shot.jsonl"
        sheet.write_text(json.dumps({"t": 0, "camera": "main", "set": shot}))
        return json_lines(camsync("solve", sheet, *flags).stdout)

    return run


@pytest.fixture(params=MAPS)
def report(request, shared, solve):
    match = shared / "matches" / request.param
    return lambda shot: solve(shot, "--track", f"{match}.track.jsonl", "--level", f"{match}.obj",
                              "--report", "--json")[0]


def test_match_follow_keeps_every_player_in_a_calm_picture(report):
    shot = cookbook("match-follow")
    assert shot["yaw"] == 180 and shot["fov"] <= 70
    for player in PLAYERS:
        score = report({**shot, "target": player})
        assert score["seen"] >= 0.99 and score["inside_wall"] == 0
        assert round(score["jumps_per_minute"]) <= 1
        assert score["close"] <= 0.01 and 2.5 <= score["median_distance"] <= 5
        assert score["turn_p99"] <= 240
        assert score["frame_rate_gap"] <= 0.001 and score["frame_rate_angle"] <= 0.01
        assert score["joiner_in_step"] >= 0.99
        assert score["casts_mean"] < 30


def test_match_group_shows_somebody_and_both_when_they_are_together(report):
    together = both = 0
    for first in PLAYERS:
        score = report({**cookbook("match-group"), "group": [first, first % 6 + 1]})
        assert score["seen"] >= 0.95 and score["inside_wall"] == 0
        assert score["jumps_per_minute"] <= 6
        assert score["frame_rate_gap"] <= 0.001
        assert score["casts_mean"] < 30
        together += score["together"]
        both += score["together"] * (score["seen_together"] or 0)
    assert both >= 0.8 * together > 0


@pytest.mark.parametrize("shot", [
    {"target": 2, "mode": "chase", "yaw": 180, "distance": 3.5, "height": 0.6, "look_ahead": 0.4},
    {"group": [3, 4], "fit": "move", "pitch": 35}], ids=["chase", "group"])
def test_pulling_in_is_never_inside_a_wall_and_is_the_same_at_any_frame_rate(report, shot):
    score = report({**shot, "avoid": 0.2})
    assert score["inside_wall"] == 0
    assert score["frame_rate_gap"] <= 0.001 and score["frame_rate_angle"] <= 0.01


def test_a_joiner_of_a_chase_that_recenters_falls_into_step(report):
    shot = {"mode": "chase", "yaw": 180, "distance": 3.5, "recenter": 0.5}
    assert sum(report({**shot, "target": player})["joiner_in_step"]
               for player in PLAYERS) >= 0.99 * len(PLAYERS)


def degrees(a, b):
    return math.degrees(2 * math.asin(math.dist(a, b) / 2))


@pytest.mark.parametrize("mode", ["body", "world", "chase"])
def test_a_dancer_at_120_hz_is_the_same_at_10_and_at_1000_fps(shared, solve, mode):
    clip = "--player", f"1={shared / 'motion/salsa_a.bvh'}", "--to", 12
    slow, fast = (solve({"target": 1, "mode": mode}, *clip, "--fps", fps) for fps in (10, 1000))
    for a, b in zip(slow, fast[::100], strict=True):
        assert math.dist(a["position"], b["position"]) <= 0.001
        assert degrees(a["forward"], b["forward"]) <= 0.01


def test_a_close_up_of_a_spinning_dancer_turns_no_faster_than_max_turn(shared, solve):
    def fastest(max_turn):
        poses = solve({"target": 1, "distance": 1.6, "max_turn": max_turn},
                      "--player", f"1={shared / 'motion/salsa_a.bvh'}", "--fps", 144)
        return max(degrees(a["forward"], b["forward"]) for a, b in zip(poses, poses[1:])) * 144

    assert fastest(0) > 240
    assert 110 < fastest(120) <= 120.01
