"""What the console's tests share: ways to set a room up, and to read it back."""

import json
import math

from selenium.webdriver import Keys

from browser import PATIENCE
from programs import json_lines, wait_for
from web import request

MARKUP = "<img src=x onerror=alert(1)>"
FOV_BOX = "[data-param=fov] .amount input"


def until(condition, what):
    return wait_for(condition, what, PATIENCE)


def camera(daemon, name="main"):
    return daemon.get()["cameras"][name]


def open_on(page, daemon, *cameras, **options):
    for name in cameras:
        daemon.run("set", name)
    page.open(daemon, **options)
    page.wait_text(".tile .name", *cameras)


def answer(page, text):
    page.find("#question input").send_keys(text, Keys.ENTER)


def settled(page, daemon):
    """The room, once the daemon has all that the page has sent."""
    until(lambda: page.run("return show.live.status().unsent") == 0, "the page's changes")
    return daemon.get()


def preview_side(page, daemon):
    """With "main" on air. Gives that camera, as it should stay."""
    open_on(page, daemon, "main", "side")
    page.find(".tile[title=side]").click()
    page.wait_text("#inspected", "side")
    return camera(daemon)


def send_key(page, kind, name, **more):
    page.driver.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": kind, "key": name, **more})


def write_track(path):
    """Two players who weave about for longer than the test looks, saved as an editor might."""
    lines = [json.dumps({"t": step / 10, "Player": player, "facing": 40 * step * player % 360 / 7,
                         "head": [3 * math.sin(step / 9 + player), 1.6, player * step / 20]})
             for step in range(100) for player in (1, 2)]
    path.write_text("\ufeff# a rehearsal\r\n\r\n" + "\r\n".join(lines), newline="")
    return ["--track", path]


def write_clip(path):
    path.write_text(
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
        "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
        "JOINT Head\n{\nOFFSET 0 70 5\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "End Site\n{\nOFFSET 0 10 0\n}\n}\n}\nMOTION\nFrames: 100\nFrame Time: 0.1\n"
        + "".join(f"{9 * k} 95 {80 * math.sin(k / 7)} 0 5 {6 * k} 0 0 0\n" for k in range(100)))
    return ["--player", f"1={path}"]


def cues(daemon):
    return json_lines(request(daemon, "/api/rooms/default/cues").data.decode())


def box(param):
    return f"[data-param={param}] .amount input"


def wait_notice(page, part):
    try:
        until(lambda: any(part in text for text in page.notices()), "a notice")
    except AssertionError:
        assert any(part in text for text in page.notices()), (part, page.notices())


def wait_until_room_time(daemon, seconds):
    until(lambda: daemon.get()["time"] > seconds, "some past")


def map_spot(page, x, z):
    """Where that place in the world is on the screen."""
    page.run("map.refresh()")
    left, top = page.run("map.view.chosen = true; return map.view.pixelOf([given[0], 0, given[1]])",
                         x, z)
    corner = page.box_of("#plan canvas")
    return corner["x"] + left, corner["y"] + top
