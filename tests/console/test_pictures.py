"""The console solves and draws what a game does."""

import json
import math
import subprocess

import pytest

from console import open_on, until, write_clip, write_track
from programs import BUILD, ENV, camsync, json_lines
from web import post, request

pytestmark = pytest.mark.slow


def test_a_slider_moves_the_camera_of_a_native_viewer(page, daemon):
    daemon.run("set", "main", "pitch=0", "distance=4")
    open_on(page, daemon, "main")
    command = [BUILD / "bin/camsync", "follow", "--server", daemon.address, "--fps", "10",
               "--for", "120"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENV) as viewer:
        poses = (json.loads(line)["position"] for line in viewer.stdout)
        assert math.dist(next(poses), [0, 0, 4]) < 1e-4
        page.actions().click_and_hold(page.find("#param-yaw")).move_by_offset(20, 0).perform()
        page.wait_text("#program .flag", "Held by you")
        assert "held by console" in daemon.run("set", "main", "fov=30", status=1).stderr
        page.actions().release().perform()
        yaw = math.radians(float(page.texts("#param-yaw")[0]))
        assert yaw > 0.5
        wanted = [-4 * math.sin(yaw), 0, 4 * math.cos(yaw)]
        assert any(math.dist(position, wanted) < 1e-4 for position in poses)
        viewer.terminate()
    page.wait_text("#program .flag")


def test_a_second_tab_opened_in_mid_blend_shows_the_same_pose(page, daemon):
    """The camera backs away in a straight line, so two poses give every pose between them."""
    def sample():
        return page.run("return show.shown.solve(null, 16 / 9)")

    open_on(page, daemon, "main")
    first = page.driver.current_window_handle
    daemon.run("set", "main", "distance=602.5", "--blend", 600, "--ease", "linear")
    until(lambda: sample()["position"][2] > 3, "the blend")
    before = sample()
    page.new_tab()
    page.open(daemon)
    page.wait_text("#program .name", "main")
    earliest = daemon.get()["time"]
    second = sample()
    assert earliest - 5 < second["time"] < daemon.get()["time"]
    assert page.errors() == []
    page.driver.close()
    page.driver.switch_to.window(first)
    until(lambda: sample()["time"] > second["time"], "the first tab")
    after = sample()
    share = (second["time"] - before["time"]) / (after["time"] - before["time"])
    between = [a + share * (b - a) for a, b in zip(before["position"], after["position"])]
    assert 0 < share < 1 and math.dist(before["position"], second["position"]) > 0.05
    assert math.dist(between, second["position"]) < 1e-4
    assert second["rotation"] == pytest.approx(after["rotation"])


SHOTS = [
    {"rail": "track", "points": [[4, 1, 0], [5, 2, 4], [0, 3, 9]]},
    {"camera": "body", "set": {"target": 1, "yaw": 30, "look_ahead": 0.2, "shake": 1}},
    {"camera": "chase", "set": {"target": 1, "mode": "chase", "crane_period": 3, "avoid": 0.3}},
    {"camera": "rail", "set": {"target": 1, "mode": "rail", "rail": "track", "rail_speed": 1,
                               "fit": "zoom"}},
    {"camera": "group", "set": {"group": [1, 2], "fit": "move", "spin": 20}},
    {"t": 1, "camera": "body", "set": {"yaw": 170, "distance": 5}, "blend": 1.5},
    {"t": 2, "take": "chase", "blend": 1},
    {"t": 3.5, "take": "rail", "blend": 1},
    {"t": 5, "take": "group", "blend": 1}]


@pytest.mark.parametrize("name, write", [("play.jsonl", write_track), ("walk.bvh", write_clip)])
def test_wasm_poses_are_within_a_tenth_of_a_millimetre_of_native_ones(page, daemon, tmp_path, name,
                                                                      write):
    for cue in SHOTS:
        post(daemon, cue)
    log = tmp_path / "room.camlog"
    log.write_bytes(request(daemon, "/api/rooms/default/log").data)
    view = write(tmp_path / name)
    native = json_lines(camsync("solve", log, "--to", 7, *view).stdout)
    page.open(daemon)
    page.wait_text(".tile .name", "body", "chase", "rail", "group")
    page.find("#file").send_keys(str(tmp_path / name))
    until(lambda: name in page.texts("#performers")[0], "the file")
    poses = page.run("""
        await show.history.catchUp(show.status);
        const replay = show.history.replay();
        show.cast.engage(show.cast.ids.filter((id) => id <= given[1]), new Map());
        return given[0].map((time, frame) => {
            show.cast.advance(replay, frame ? 1 / 60 : 0, false);
            return replay.solve(null, 16 / 9);
        })""", [frame / 60 for frame in range(len(native))], 2 if write is write_track else 1)
    pairs = [pair for pair in zip(native, poses) if pair[0]["t"] > 0]
    worst = max(math.dist(a[key], b[key]) for a, b in pairs for key in ("position", "forward"))
    print(f"worst difference {worst * 1000:.4f} mm in {len(pairs)} frames")
    assert len(pairs) == 420 and math.dist(poses[30]["position"], poses[-1]["position"]) > 1
    assert worst < 1e-4
    assert max(abs(a["fov"] - b["fov"]) for a, b in pairs) < 1e-4


def test_the_program_shows_a_performer_in_its_shirt(page, daemon):
    daemon.run("set", "main", "target=2", "bone=chest", "distance=1.5", "position_smoothing=0")
    open_on(page, daemon, "main", pictures=True)

    def middle_is_blue():
        red, _, blue, _ = page.run("""
            const canvas = document.querySelector('#program canvas');
            const copy = Object.assign(document.createElement('canvas'), {width: 1, height: 1});
            copy.getContext('2d').drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
            return [...copy.getContext('2d').getImageData(0, 0, 1, 1).data]""")
        return blue > red + 70

    until(middle_is_blue, "the picture")
    assert "Stand-in performers" in page.texts("#performers")[0]
