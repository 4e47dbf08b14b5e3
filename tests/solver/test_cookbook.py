"""Each sheet of docs/cookbook.md does what the page says, over the demo's performers."""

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
    x, y, z = pose["forward"]
    level = math.hypot(x, z)
    axes = [-z / level, 0, x / level], [-x * y / level, level, -z * y / level], [x, y, z]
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


def test_the_page_quotes_every_sheet_as_it_is():
    page = (ROOT / "docs/cookbook.md").read_text()
    sections = re.findall(r"images/shots/(\S+)\.svg.*?```json\n(.*?)```\s+camsync replay (\S+)",
                          page, re.S)
    assert sorted(sections) == [(name, (SHOTS / f"{name}.jsonl").read_text(),
                                 f"docs/shots/{name}.jsonl") for name in NAMES]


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
