"""Each sheet of docs/cookbook.md does what the page says, over the demo's performers."""

import json
import math
import re
import subprocess

import pytest

from programs import BUILD, ENV, ROOT, camsync, json_lines

SHOTS = ROOT / "docs/shots"
NAMES = sorted(path.stem for path in SHOTS.glob("*.jsonl"))
FPS = 60  # of the performers' track too


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    subprocess.run([BUILD / "bin/camsync-demo", "--out", folder, "--draw", *SHOTS.glob("*.jsonl")],
                   check=True, timeout=120, env=ENV)
    return folder


@pytest.fixture(scope="module")
def film(drawn):
    """A sheet's frames, each as its pose and the players by id."""
    track, players = drawn / "performers.jsonl", {}
    for sample in json_lines(track.read_text()):
        players.setdefault(round(sample["t"] * FPS), {})[sample["player"]] = sample

    def solve(name, *flags, seconds=12):
        poses = json_lines(camsync("solve", SHOTS / f"{name}.jsonl", "--track", track, "--fps", FPS,
                                   "--to", seconds, *flags).stdout)
        assert len(poses) == round(seconds * FPS) + 1
        frames, present = [], {}
        for k, pose in enumerate(poses):
            present = {**present, **players.get(k, {})}
            frames.append((pose, present))
        return frames

    return solve


def minus(a, b):
    return [x - y for x, y in zip(a, b)]


def seen(pose, point, aspect=16 / 9):
    """Where a point is in the picture: right and up, from -1 to 1."""
    (x, y, z), (a, b, c) = pose["forward"], pose["up"]
    axes = [y * c - z * b, z * a - x * c, x * b - y * a], pose["up"], pose["forward"]
    right, up, ahead = (sum(a * b for a, b in zip(axis, minus(point, pose["position"])))
                        for axis in axes)
    assert ahead > 0
    half = ahead * math.tan(math.radians(pose["fov"] / 2))
    return right / (half * aspect), up / half


def in_picture(pose, player, bones=("head", "left_foot", "right_foot"), aspect=16 / 9):
    return all(abs(part) < 1 for bone in bones for part in seen(pose, player[bone], aspect))


def angle(a, b):
    return math.degrees(2 * math.asin(math.dist(a, b) / 2))


def test_the_close_up_holds_the_face_and_not_the_hips(film):
    for pose, players in film("close-up"):
        assert max(map(abs, seen(pose, players[1]["head"]))) < 0.5
        assert seen(pose, players[1]["hips"])[1] < -1
        x, _, z = pose["forward"]
        facing = math.radians(players[1]["facing"])
        assert x * math.sin(facing) + z * math.cos(facing) < -math.cos(math.radians(45))


@pytest.mark.parametrize("width, height", [(16, 9), (9, 16)])
def test_the_two_shot_holds_both_from_head_to_foot_and_is_no_wider(film, width, height):
    aspect = width / height
    for pose, players in film("two-shot", "--aspect", f"{width}:{height}"):
        assert all(in_picture(pose, players[each], aspect=aspect) for each in (1, 2))
        padded = [minus(players[each]["hips"], way) for each in (1, 2)
                  for way in ([1.05, 0, 0], [-1.05, 0, 0], [0, 1.05, 0], [0, -1.05, 0])]
        assert 0.8 < max(abs(part) for point in padded for part in seen(pose, point, aspect)) < 1


def test_the_crane_swings_climbs_and_returns_with_both_in_the_picture(film):
    frames = film("crane")
    assert all(in_picture(pose, players[each]) for pose, players in frames for each in (1, 2))
    for second, expected in {0: (40, 6, 4.5), 3: (-40, 38, 6), 6: (40, 6, 4.5)}.items():
        pose = frames[second * FPS][0]
        x, y, z = minus(pose["position"], pose["pivot"])
        reach = math.hypot(x, y, z)
        assert (math.degrees(math.atan2(x, z)), math.degrees(math.asin(y / reach)),
                reach) == pytest.approx(expected, abs=0.001)


def test_the_rail_rides_at_its_speed_and_stops_at_its_end(film):
    frames = film("rail")
    places = [pose["position"] for pose, _ in frames]
    assert places[0] == pytest.approx([-4.5, 0.5, 2.2])
    assert places[5 * FPS] == places[-1] == pytest.approx([4.5, 0.5, 2.2])
    for a, b in zip(places, places[1:3 * FPS]):
        assert math.dist(a, b) * FPS == pytest.approx(2.5, rel=0.005)
    assert all(in_picture(pose, players[each]) for pose, players in frames for each in (1, 2))


def test_the_turret_stands_still_and_keeps_the_runner_half_the_picture(film):
    frames = film("turret")
    for pose, players in frames:
        assert pose["position"] == pytest.approx([-9, 3, 4], abs=1e-5)
        assert in_picture(pose, players[3])
        feet = players[3]["root"]
        top = [feet[0], players[3]["height"], feet[2]]
        assert (seen(pose, top)[1] - seen(pose, feet)[1]) / 2 == pytest.approx(0.5, abs=0.05)
    fovs = [pose["fov"] for pose, _ in frames]
    assert max(fovs) > 1.3 * min(fovs)


def test_the_chase_comes_round_behind_a_ball_that_flies_brakes_and_falls(film):
    frames = film("chase", seconds=4)

    def velocity(second):
        before, after = (frames[round(second * FPS) + k][1][9]["head"] for k in (0, 1))
        return [part * FPS for part in minus(after, before)]

    assert velocity(1) == pytest.approx([7, 0, 0], abs=0.02)
    assert 1 < velocity(2)[0] < 6
    assert velocity(2.8)[0] == 0 and velocity(2.8)[1] < -3
    bearings = []
    for pose, players in frames:
        assert max(map(abs, seen(pose, players[9]["head"]))) < 0.3
        x, _, z = minus(pose["position"], pose["pivot"])
        bearings.append(math.degrees(math.atan2(x, z)))
    assert bearings[0] == pytest.approx(360 - 205, abs=0.01)
    assert bearings[90:] == pytest.approx([90 - 205] * len(bearings[90:]), abs=0.01)


def test_the_hand_held_camera_trembles_within_its_limit(film):
    jolts = []
    for pose, players in film("hand-held"):
        assert in_picture(pose, players[2], bones=("head", "hips"))
        steady = [part / 2.2 for part in minus(pose["pivot"], pose["position"])]
        jolts.append(angle(pose["forward"], steady))
    assert 1 < max(jolts) <= math.hypot(2, 2)


def test_the_shoulder_shot_has_the_other_dancer_in_the_middle_and_its_own_to_the_left(film):
    for pose, players in film("shoulder"):
        assert max(map(abs, seen(pose, players[2]["head"]))) < 0.15
        assert -1 < seen(pose, players[1]["head"])[0] < -0.1


def test_the_ball_is_always_in_the_picture(film):
    for pose, players in film("ball", seconds=17):
        assert max(map(abs, seen(pose, players[9]["head"]))) <= 0.801


def test_the_eye_is_in_the_head_and_looks_the_way_that_it_faces(film):
    for pose, players in film("eye"):
        facing = math.radians(players[3]["facing"])
        assert pose["position"] == pytest.approx(players[3]["head"], abs=1e-3)
        assert angle(pose["forward"], [math.sin(facing), 0, math.cos(facing)]) < 0.05
        assert pose["hide"] == 3


def test_the_flyer_stands_still_in_the_picture_through_a_whole_loop_with_no_flip(film):
    frames = film("flyer", seconds=6)
    noses = []
    for pose, players in frames:
        x, y, z = players[10]["head"]
        pitch = math.radians(players[10].get("aim_pitch", 0))
        noses.append(seen(pose, [x + math.cos(pitch), y + math.sin(pitch), z]))
    assert noses == [pytest.approx(noses[0], abs=0.002)] * len(noses)
    ups = [pose["up"] for pose, _ in frames]
    assert min(up[1] for up in ups) < -0.9
    assert max(angle(a, b) for a, b in zip(ups, ups[1:])) <= 360 / 5 / FPS + 0.01


def test_the_focus_moves_from_one_dancer_to_the_other(film):
    frames = film("focus", seconds=3)
    for second, dancer in (1, 2), (3, 1):
        pose, players = frames[second * FPS]
        assert pose["focus"] == pytest.approx(math.dist(pose["position"], players[dancer]["head"]),
                                              abs=0.02)
        assert pose["aperture"] == 1.4


def test_the_keyed_move_meets_each_key_on_time_with_the_dancers_in_the_picture(film):
    frames = film("keyed", seconds=4)
    rail = json_lines((SHOTS / "keyed.jsonl").read_text())[0]
    for point, key in zip(rail["points"], rail["keys"]):
        pose = frames[key["time"] * FPS][0]
        assert pose["position"] == pytest.approx(point, abs=1e-4)
        assert (pose["fov"], pose.get("roll", 0), math.degrees(math.asin(pose["forward"][1]))) == (
            pytest.approx((key["fov"], key["roll"], key["tilt"]), abs=1e-3))
    assert all(in_picture(pose, players[1], bones=["chest"]) for pose, players in frames)


def test_the_weighted_group_holds_the_athlete_and_the_ball(film):
    for pose, players in film("weighted", seconds=5.5):
        assert in_picture(pose, players[3]) and in_picture(pose, players[9], bones=["head"])


def score(name, subject, *flags):
    """The report on a sheet's camera, with another subject."""
    sheet = (SHOTS / f"{name}.jsonl").read_text() + json.dumps(
        {"t": 0, "camera": name, "set": subject})
    return json.loads(camsync("solve", "-", "--report", "--json", *flags, input=sheet).stdout)


@pytest.mark.parametrize("name, subject, share", [("match-follow", {"target": 3}, 0.99),
                                                  ("match-group", {"group": [3, 1]}, 0.9)])
def test_the_match_shots_keep_a_runner_in_sight_among_walls(drawn, name, subject, share):
    report = score(name, subject, "--track", drawn / "performers.jsonl", "--level",
                   drawn / "scenery.obj")
    assert report["inside_wall"] == 0 and report["seen"] >= share


@pytest.mark.parametrize("name, limit", [("close-up", 90), ("chase", 150)])
@pytest.mark.parametrize("flag, motion", [("--player", "1={}/motion/salsa_a.bvh"),
                                          ("--track", "{}/matches/oa_dm4.track.jsonl")])
def test_the_close_up_and_the_chase_are_calm_on_real_motion(shared, name, limit, flag, motion):
    report = score(name, {"target": 1}, flag, motion.format(shared))
    assert report["turn_max"] < limit + 0.5 and report["seen"] == 1


def test_the_page_quotes_every_sheet_as_it_is():
    page = (ROOT / "docs/cookbook.md").read_text()
    sections = re.findall(r"images/shots/(\S+)\.svg.*?```json\n(.*?)```\s+camsync replay (\S+)",
                          page, re.S)
    linked = re.findall(r"\]\(shots/(\S+)\.jsonl\)", page)
    assert sorted(sections) == [(name, (SHOTS / f"{name}.jsonl").read_text(),
                                 f"docs/shots/{name}.jsonl") for name in NAMES
                                if name not in linked]


@pytest.mark.parametrize("name", NAMES)
def test_the_picture_is_drawn_from_the_sheet(drawn, name):
    """To within a rounding, which may differ with the maths library."""
    kept, fresh = ([float(number) for number in re.findall(r"-?\d+\.?\d*", path.read_text())]
                   for path in (ROOT / f"docs/images/shots/{name}.svg", drawn / f"{name}.svg"))
    assert kept == pytest.approx(fresh, abs=1), "redraw it, as docs/demo.md says"


def test_each_sheet_plays_into_a_live_room_and_goes_on_air(daemon):
    for name in NAMES:
        daemon.run("replay", SHOTS / f"{name}.jsonl")
        assert daemon.get()["program"] == name
