"""Undo, redo, and restoring from the timeline."""

import pytest
from selenium.webdriver import Keys

from console import FOV_BOX, box, camera, open_on, settled, until, wait_notice
from web import post

pytestmark = pytest.mark.slow


def test_typing_and_a_whole_drag_are_each_one_step_and_a_cut_is_none(page, daemon):
    open_on(page, daemon, "main", "side")
    page.enter(FOV_BOX, "110")
    x, y = page.middle("#program canvas")
    page.mouse("mousePressed", (x, y))
    for step in (10, 20, 30):
        page.mouse("mouseMoved", (x + step, y + step))
    page.mouse("mouseReleased", (x + 30, y + 30))
    page.press("2")
    page.wait_text("#program .name", "side")
    dragged = settled(page, daemon)["cameras"]["main"]
    assert dragged["yaw"] > 10 and dragged["pitch"] > 18
    page.control("z")
    until(lambda: camera(daemon) == {**dragged, "yaw": 0, "pitch": 8}, "the first undo")
    page.control("z")
    until(lambda: camera(daemon) == camera(daemon, "side"), "the second undo")
    page.control("y")
    page.click("#redo")
    until(lambda: camera(daemon) == dragged, "both redos")
    assert daemon.get()["program"] == "side"


def test_a_removal_is_undone_with_every_value_and_the_cameras_key(page, daemon):
    daemon.run("set", "main")
    daemon.run("set", "side", "group=4,5", "weights=3,1", "anchor=1,2,3", "mode=turret", "fov=21.5")
    daemon.run("set", "wide")
    page.open(daemon)
    before = daemon.get()["cameras"]
    page.click(".tile[title=side]")
    page.press(Keys.DELETE, Keys.ENTER)
    page.wait_text(".tile .name", "main", "wide")
    page.control("z")
    wait_notice(page, "Undid the removal of “side”")
    page.wait_text(".tile :is(kbd, .name)", "1", "main", "2", "side", "3", "wide")
    assert daemon.get()["cameras"] == before


def test_an_undo_leaves_other_peoples_changes_alone(page, daemon):
    open_on(page, daemon, "main")
    page.enter(box("pitch"), "20")
    page.enter(FOV_BOX, "110")
    settled(page, daemon)
    daemon.run("set", "main", "fov=40", "yaw=90")
    page.wait_text(FOV_BOX, "40")
    page.control("z")
    wait_notice(page, "Cannot undo the change of fov on “main”: “main” has been changed since")
    page.control("z")
    until(lambda: camera(daemon)["pitch"] == 8, "the earlier step")
    assert (camera(daemon)["fov"], camera(daemon)["yaw"]) == (40, 90)


def test_a_camera_or_the_whole_room_is_restored_from_a_moment(page, daemon):
    def state():
        return {part: daemon.get()[part] for part in ("cameras", "rails", "program")}

    def go_to_the_mark():
        page.click("#marks button")
        page.wait_text("#program :is(.lamp, .name)", "Replay", "main")

    post(daemon, {"rail": "track", "points": [[0, 1, 0], [4, 1, 0]]})
    daemon.run("set", "main", "fov=30")
    daemon.run("set", "side", "yaw=90", "target=3")
    post(daemon, {"mark": "good"})
    good = state()
    for cue in [{"camera": "main", "set": {"fov": 99, "shake": 2}}, {"camera": "new", "set": {}},
                {"take": "new"}, {"remove": "side"}, {"rail": "track", "points": []}]:
        post(daemon, cue)
    page.open(daemon)
    page.tab("moments")
    go_to_the_mark()
    page.click(".tile[title=side]")
    page.click("#restore-camera")
    wait_notice(page, "Restored “side”")
    partly = state()
    assert partly["cameras"]["side"] == good["cameras"]["side"] and camera(daemon)["fov"] == 99
    go_to_the_mark()
    page.click("#restore-room")
    page.fill_in()
    wait_notice(page, "Restored the room")
    assert state() == good
    page.wait_text("#program .name", "main")
    page.click("#undo")
    wait_notice(page, "Undid the restoring of the room")
    assert state() == partly


def test_quick_undos_wait_for_each_other_and_pass_over_what_the_role_cannot_undo(page, keyed):
    token = keyed.token("operator")
    post(keyed, {"camera": "main", "set": {}}, token=token)
    page.open(keyed, token=token)
    page.wait_text("#inspected", "main")
    outcomes = page.run("""
        await show.edits.apply('Ada', {roster: new Map([[1n, 'Ada']])});
        await show.edits.apply('side', {cameras: new Map([['side', {fov: 30}]])});
        show.edits.apply('Grace', {roster: new Map([[1n, 'Grace']])});
        const undos = await Promise.allSettled([1, 2, 3].map(() => show.edits.undo()));
        return undos.map(({value, reason}) => value ?? reason.message)""")
    assert outcomes == ["Grace", "that takes a director's token", "Ada"]
    assert not keyed.get("--token", token)["roster"]
