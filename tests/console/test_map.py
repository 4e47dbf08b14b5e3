"""The overhead map: targets, turrets, rails and their keys."""

import math

import pytest

from console import FOV_BOX, camera, map_spot, open_on, until, wait_notice
from programs import json_lines

pytestmark = pytest.mark.slow


def use(page, tool):
    page.click(f"#map-tools [value={tool}]")
    page.wait_text("#map-tools [aria-pressed=true]", tool.title())


def wait_rail(page, daemon, *points):
    def laid():
        found = page.run("return show.live.rails().length ? show.live.railPoints('rail') : []")
        return len(found) == len(points) and all(
            math.dist(point["position"], wanted) < 0.3 for point, wanted in zip(found, points))

    until(laid, f"a rail through {points}")
    assert bool(points) == ("rail" in daemon.get()["rails"])


def test_a_click_picks_a_target_or_places_a_turret(page, daemon, tmp_path):
    track = tmp_path / "still.jsonl"
    track.write_text('{"t":0,"player":5,"head":[-6,1.6,2]}\n{"t":0,"player":6,"head":[6,1.6,-4]}')
    open_on(page, daemon, "main", size=(1200, 800))
    page.give_file(track)
    wait_notice(page, "still.jsonl")
    until(lambda: page.run("return show.cast.players.some(({id}) => id === 6n)"), "the players")
    page.click_at(map_spot(page, 6, -4))
    until(lambda: camera(daemon)["target"] == 6, "the target")
    use(page, "turret")
    for x, z in [(3, 4), (-2, -5)]:
        page.click_at(map_spot(page, x, z))
        until(lambda: math.dist(daemon.get()["cameras"].get("turret", {}).get("anchor", [0] * 3),
                                [x, 2.2, z]) < 0.2, "the turret")
        page.wait_text("#inspected", "turret")
    assert (camera(daemon, "turret")["mode"], camera(daemon, "turret")["target"]) == ("turret", 6)
    assert camera(daemon)["mode"] == "body" and len(daemon.get()["cameras"]) == 2


def test_a_rail_is_laid_edited_ridden_and_removed(page, daemon):
    open_on(page, daemon, "main", size=(1200, 800))
    use(page, "rail")
    for x, z in [(-6, 0), (0, 5), (6, 0)]:
        page.click_at(map_spot(page, x, z))
    wait_rail(page, daemon, (-6, 1.6, 0), (0, 1.6, 5), (6, 1.6, 0))
    page.mouse("mousePressed", map_spot(page, 0, 5))
    page.mouse("mouseMoved", map_spot(page, 1, -5))
    page.mouse("mouseReleased", map_spot(page, 1, -5))
    wait_rail(page, daemon, (-6, 1.6, 0), (1, 1.6, -5), (6, 1.6, 0))
    page.click("#rail-point")
    page.fill_in(position="2 7 -3")
    wait_rail(page, daemon, (-6, 1.6, 0), (2, 7, -3), (6, 1.6, 0))
    page.click("#rail-loop")
    until(lambda: daemon.get()["rails"]["rail"]["loop"], "the loop")
    page.click("#rail-cut")
    wait_rail(page, daemon, (-6, 1.6, 0), (6, 1.6, 0))
    page.click("#rail-ride")
    page.wait_text("#inspected, #param-mode, #param-rail", "rail", "rail", "rail")
    page.click("#rail-remove")
    wait_rail(page, daemon)
    page.click("#undo")
    wait_rail(page, daemon, (-6, 1.6, 0), (6, 1.6, 0))


def test_keys_taken_from_a_camera_make_a_move_through_its_poses(page, daemon):
    open_on(page, daemon, "main", size=(1200, 800))
    use(page, "rail")
    poses = []
    for fov, settings in [(40, "yaw=30 pitch=20 roll=10"), (70, "yaw=-50 distance=6 roll=0")]:
        daemon.run("set", "main", f"fov={fov}", *settings.split())
        page.wait_text(FOV_BOX, str(fov))
        poses += json_lines(daemon.run("follow", "--for", 0.1).stdout)[-1:]
        page.click("#rail-key")
    page.click("#rail-point")
    assert page.texts("#question [name=time]") == ["2"]
    page.fill_in(time=5)
    until(lambda: page.run("return show.live.rails()[0]?.end") == 5, "the time")
    for seconds, pose in zip([0, 5], poses):
        daemon.run("set", "main", "mode=rail", "rail=rail", f"rail_at={seconds}", "fov=10",
                   "roll=0")
        ridden = json_lines(daemon.run("follow", "--for", 0.3).stdout)[-1]
        for part in ("position", "forward", "up", "fov"):
            assert ridden[part] == pytest.approx(pose[part], abs=2e-3), part
