"""An edit stays with the camera that it began on."""

import time

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from console import FOV_BOX, answer, camera, preview_side, send_key, settled, until

pytestmark = pytest.mark.slow

DROPPED = "The camera “side” has gone, so that change was dropped"


def remove_side(page, daemon):
    daemon.run("remove", "side")
    page.wait_text(".tile .name", "main")


def assert_dropped(page, daemon, main):
    page.wait_text("#notices p", DROPPED)
    page.wait_text("#inspected", "main")
    assert settled(page, daemon)["cameras"] == {"main": main}


def hold(page, selector):
    """Presses an element's middle, and gives a function that ends the drag to the left of that.
    WebDriver's own actions lose a slider's grip between one call and the next."""
    def mouse(kind, left=0):
        page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
            "type": kind, "x": x - left, "y": y, "button": "left", "clickCount": 1})

    def finish():
        mouse("mouseMoved", 100)
        mouse("mouseReleased", 100)

    x, y = page.run("""given[0].scrollIntoView({block: 'center'});
                       const {x, y, width, height} = given[0].getBoundingClientRect();
                       return [x + width / 2, y + height / 2]""", page.find(selector))
    mouse("mousePressed")
    mouse("mouseMoved", -10)
    page.wait_text("#preview .flag", "Held by you")
    return finish


def test_a_number_being_typed_is_dropped_with_its_camera(page, daemon):
    main = preview_side(page, daemon)
    page.find(FOV_BOX).click()
    page.press("1")
    remove_side(page, daemon)
    page.wait_text("#inspected, #inspected-tally", "side", "Removed")
    page.press("5", Keys.ENTER)
    assert_dropped(page, daemon, main)


def test_an_answer_to_a_menus_question_is_dropped_with_its_camera(page, daemon):
    main = preview_side(page, daemon)
    Select(page.find("#param-target")).select_by_visible_text("Another id…")
    remove_side(page, daemon)
    answer(page, "9")
    page.wait_text("#question .problem", DROPPED)
    assert settled(page, daemon)["cameras"] == {"main": main}


@pytest.mark.parametrize("grabbed", ["#param-fov", "#preview canvas"])
def test_a_drag_is_dropped_with_its_camera(page, daemon, grabbed):
    main = preview_side(page, daemon)
    finish = hold(page, grabbed)
    page.run("show.live.remove('side')")  # nobody else may, during a hold
    page.wait_text(".tile .name", "main")
    finish()
    assert_dropped(page, daemon, main)


def test_a_drag_keeps_its_camera_when_another_is_previewed(page, daemon):
    main = preview_side(page, daemon)
    finish = hold(page, "#param-fov")
    page.press(".")
    page.wait_text("#preview .name, #inspected", "main", "side")
    finish()
    until(lambda: camera(daemon, "side")["fov"] == 10, "the drag")
    page.wait_text("#inspected", "main")
    assert camera(daemon) == main


@pytest.mark.parametrize("focused, param, wanted", [("#param-fov", "fov", 58),
                                                    ("#preview", "yaw", 6)])
def test_a_key_held_down_keeps_its_camera(page, daemon, focused, param, wanted):
    main = preview_side(page, daemon)
    page.run("document.querySelector(given[0]).focus()", focused)
    send_key(page, "keyDown", "ArrowLeft")
    page.press(".")
    page.wait_text("#preview .name", "main")
    until(lambda: camera(daemon, "side") != main, "the first step")
    send_key(page, "keyDown", "ArrowLeft", autoRepeat=True)
    send_key(page, "keyUp", "ArrowLeft")
    until(lambda: camera(daemon, "side")[param] == wanted, "both steps")
    assert camera(daemon) == main


def test_a_turning_wheel_keeps_its_camera(page, daemon):
    def turn(at):
        page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
            "type": "mouseWheel", "x": box["x"] + 20, "y": box["y"] + 20, "deltaX": 0,
            "deltaY": 600, "timestamp": at})

    main = preview_side(page, daemon)
    box, start = page.find("#preview canvas").rect, time.time()
    turn(start)
    until(lambda: camera(daemon, "side")["distance"] == 5, "the first turn")
    page.press(".")
    turn(start + 0.1)
    until(lambda: camera(daemon, "side")["distance"] == 10, "the second turn")
    assert camera(daemon) == main
