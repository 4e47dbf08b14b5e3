"""Cutting, and running a show, from the keyboard."""

import subprocess

import pytest
from selenium.webdriver import Keys

from console import (FOV_BOX, answer, camera, cues, open_on, preview_side, settled, until,
                     wait_notice)
from programs import BUILD
from web import post

pytestmark = pytest.mark.slow


def test_a_show_can_be_run_from_the_keyboard_alone(page, daemon):
    post(daemon, {"roster": 7, "name": "Ada"})
    page.open(daemon)
    page.wait_text("#empty h2", "No cameras in “default”")
    page.press("n", "main", Keys.ENTER)
    page.wait_text("#program .detail", "Ada · body")
    page.find("#program").send_keys(Keys.RIGHT, Keys.UP)
    until(lambda: (camera(daemon)["yaw"], camera(daemon)["pitch"]) == (-3, 11), "the orbit")
    page.press("d", "main", Keys.ENTER)
    page.wait_text("#question .problem", 'There is already a camera "main"')
    answer(page, " too")
    page.wait_text(".tile .name", "main", "main too")
    until(lambda: daemon.get()["cameras"].get("main too") == camera(daemon), "the copy")
    page.press("2")
    page.wait_text("#program .name", "main too")
    page.actions().key_down(Keys.SHIFT).send_keys("1").key_up(Keys.SHIFT).perform()
    page.wait_text("#program .name", "main")
    page.wait_text(".tile.air .name", "main")
    page.press(Keys.DELETE, Keys.ENTER)
    until(lambda: list(daemon.get()["cameras"]) == ["main"], "the removal")
    stored = cues(daemon)
    assert [(cue["take"], cue.get("blend", 0)) for cue in stored if "take" in cue] == [
        ("main too", 0), ("main", 1)]


def test_the_rest_of_a_number_is_no_cut_when_someone_takes_hold(page, daemon):
    open_on(page, daemon, "main", "side")
    page.find(FOV_BOX).click()
    page.press("3")
    with subprocess.Popen([BUILD / "tests/cli_holder", daemon.address]) as holder:
        page.wait_text(".tile .flag", "Held by Ada")
        page.press("2")
        typed = page.texts(FOV_BOX)
        holder.terminate()
    assert typed == ["32"] and settled(page, daemon)["program"] == "main"


def test_a_digit_is_a_menus_own_unless_the_mouse_has_finished_with_it(page, daemon):
    post(daemon, {"roster": 7, "name": "2nd violin"})
    open_on(page, daemon, "main", "side")
    page.find("#param-target").send_keys("2")
    until(lambda: camera(daemon)["target"] == 7, "the menu's entry")
    assert daemon.get()["program"] == "main"
    page.actions().click(page.find("#param-bone")).perform()
    page.press("2", Keys.DOWN, Keys.ENTER)  # in the open list
    until(lambda: camera(daemon)["bone"] == "neck", "the choice")
    assert daemon.get()["program"] == "main"
    page.press("2")
    page.wait_text("#program .name", "side")
    page.actions().click(page.find("#param-bone")).perform()
    page.press(Keys.ENTER)  # the same entry, so the menu reports no change
    page.press("1")
    page.wait_text("#program .name", "main")


def test_enter_leaves_a_box_so_that_the_next_digit_cuts(page, daemon):
    open_on(page, daemon, "main", "side")
    page.find(FOV_BOX).click()
    page.press("35", Keys.ENTER, "2")
    page.wait_text("#program .name", "side")
    page.find("#blend-seconds").send_keys(Keys.CONTROL, "a", Keys.NULL, "3", Keys.ENTER)
    page.press("1")
    page.wait_text("#program .name", "main")
    assert camera(daemon)["fov"] == 35 and page.run("return show.preferences.blend.seconds") == 3


def test_keys_stay_with_their_cameras_and_can_be_arranged(page, daemon):
    open_on(page, daemon, "a", "b", "c")
    daemon.run("remove", "b")
    daemon.run("set", "d")
    page.wait_text(".tile :is(kbd, .name)", "1", "a", "3", "c", "4", "d")
    page.press("2")
    wait_notice(page, "No camera has the key 2")
    page.press("3")
    page.wait_text("#program .name", "c")
    page.click(".tile[title=d]")
    page.click("#key")
    page.fill_in(place=0)
    page.wait_text(".tile :is(kbd, .name)", "1", "d", "3", "c", "4", "a")
    page.driver.refresh()
    page.wait_text(".tile :is(kbd, .name)", "1", "d", "3", "c", "4", "a")
    page.press("1")
    page.wait_text("#program .name", "d")


def test_the_monitor_labelled_preview_never_moves_the_program(page, daemon):
    preview_side(page, daemon)
    cut = page.middle("#cut")
    page.click_at(cut)
    page.wait_text("#program .name, #preview :is(.lamp, .name)", "side", "Preview", "main")
    page.click_at(cut, clicks=2)
    page.find("#preview").send_keys(Keys.LEFT)
    until(lambda: camera(daemon)["yaw"] == 3, "the orbit")
    assert camera(daemon, "side")["yaw"] == 0 and daemon.get()["program"] == "side"
    daemon.run("take", "main")
    page.wait_text("#preview :is(.lamp, .name)", "On air", "main")


def test_the_blend_time_refuses_nonsense_without_keeping_the_keys_and_is_remembered(page, daemon):
    open_on(page, daemon, "main", "side")
    page.enter("#blend-seconds", "2,5")
    page.choose("#blend-ease", "linear")
    page.enter("#blend-seconds", "-4")
    page.press("2")
    page.wait_text("#program .name, #blend-seconds", "side", "2.5")
    wait_notice(page, "must be from 0 to 86400")
    page.driver.refresh()
    page.wait_text("#state, #blend-seconds, #blend-ease", "Connected", "2.5", "linear")


def test_the_camera_on_air_is_refused_removal_before_anything_is_asked(page, daemon):
    open_on(page, daemon, "main", "side")
    page.press(Keys.DELETE)
    page.wait_text("#notices p", "“main” is on air: cut to another camera first")
    assert page.texts("#question") == []


def test_a_look_at_the_past_gives_no_key_away(page, daemon):
    daemon.run("set", "gone")
    post(daemon, {"mark": "then"})
    names = list("abcdefghij")
    for cue in [*({"camera": name, "set": {}} for name in names),
                {"take": "a"}, {"remove": "gone"}]:
        post(daemon, cue)
    page.open(daemon)
    page.tab("moments")
    page.click("#marks button")
    page.wait_text(".tile :is(kbd, .name)", "gone")
    page.press("l")
    page.wait_text(".tile .name", *names)
    page.wait_text(".tile kbd", *"1234567890")
