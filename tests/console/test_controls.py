"""The selected camera's controls."""

import math

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select

from console import FOV_BOX, box, camera, cues, open_on, preview_side, settled, until, wait_notice
from web import post

pytestmark = pytest.mark.slow


def test_a_change_from_the_command_line_appears_in_the_page(page, daemon):
    open_on(page, daemon, "main")
    daemon.run("set", "main", "fov=33.5", "bone=chest")
    daemon.run("set", "wide", "target=18446744073709551615")
    daemon.run("take", "wide")
    page.wait_text("[data-param=fov] .amount input", "33.5")
    page.wait_text("#param-bone", "chest")
    page.wait_text(".tile.air .name", "wide")
    page.wait_text("#program .detail", "Player 18446744073709551615 · body")
    names = page.run("return [...document.querySelectorAll('.row')].map((r) => r.dataset.param)")
    assert sorted(names) == sorted(camera(daemon))


def test_controls_set_what_they_say_and_explain_a_refusal(page, daemon):
    post(daemon, {"roster": 7, "name": "Ada"})
    open_on(page, daemon, "main")
    Select(page.find("#param-target")).select_by_visible_text("Ada (7)")
    until(lambda: camera(daemon)["target"] == 7, "the target")
    box = page.find("[data-param=distance] .amount input")
    box.send_keys(Keys.CONTROL, "a", Keys.NULL, "-1", Keys.ENTER)
    until(lambda: "out of range: 0 to 10000" in "".join(page.texts("#notices p")), "the refusal")
    box.send_keys(Keys.CONTROL, "a", Keys.NULL, "12,5", Keys.ENTER)
    until(lambda: camera(daemon)["distance"] == 12.5, "the distance")
    page.wait_text(".changed label", "Target", "Distance")
    page.find("[data-param=distance] .reset").click()
    until(lambda: camera(daemon)["distance"] == 2.5, "the default")
    page.actions().scroll_from_origin(
        ScrollOrigin.from_element(page.find("#preview canvas")), 0, 600).perform()
    until(lambda: camera(daemon)["distance"] == 5, "the wheel")


def test_an_arrow_on_a_slider_steps_from_the_true_value(page, daemon):
    daemon.run("set", "main", "distance=50", "shake_rate=100.25", "pitch=89.5", "shake=1")
    open_on(page, daemon, "main")
    page.run("for (const group of document.querySelectorAll('details')) group.open = true")
    page.find("#param-distance").send_keys(Keys.LEFT, Keys.LEFT)
    page.find("#param-shake_rate").send_keys(Keys.PAGE_UP, Keys.RIGHT)
    page.find("#param-pitch").send_keys(Keys.UP)
    until(lambda: camera(daemon)["pitch"] == 90, "the end of the range")
    assert (camera(daemon)["distance"], camera(daemon)["shake_rate"]) == (49.8, 101.35)


def test_the_browsers_undo_never_writes_old_typing_to_another_camera(page, daemon):
    main = preview_side(page, daemon)
    page.enter(FOV_BOX, "110")
    until(lambda: camera(daemon, "side")["fov"] == 110, "the typing")
    page.run("document.execCommand('undo')")  # as the browser's own menu does
    page.click(".tile[title=main]")
    page.wait_text(f"#inspected, {FOV_BOX}", "main", "60")
    page.click(FOV_BOX)
    page.control("z")
    page.click("#inspected")
    assert page.texts(FOV_BOX) == ["60"]
    assert settled(page, daemon)["cameras"]["main"] == main
    assert camera(daemon, "side")["fov"] == 110


@pytest.mark.parametrize("typed, complaint", [
    ("1,000", "could mean two numbers: write 1000 or 1.000"), ("1,000.5", "is not a number"),
    ("0x10", "is not a number"), (" ", "is not a number")])
def test_a_doubtful_number_is_refused(page, daemon, typed, complaint):
    open_on(page, daemon, "main")
    page.enter(box("distance"), typed)
    wait_notice(page, complaint)
    page.wait_text(box("distance"), "2.5")
    assert settled(page, daemon)["cameras"]["main"]["distance"] == 2.5


@pytest.mark.parametrize("param, rate, speed, step", [("yaw", "spin", 20, 1),
                                                      ("rail_at", "rail_speed", 5, 0.1)])
def test_after_a_spin_or_a_ride_a_box_a_nudge_and_a_copy_start_from_where_the_camera_is(
        page, daemon, param, rate, speed, step):
    post(daemon, {"rail": "track", "points": [[0, 1, 0], [500, 1, 0]]})
    daemon.run("set", "main", "rail=track", "mode=" + ("rail" if param == "rail_at" else "world"))
    start = post(daemon, {"camera": "main", "set": {rate: speed}, "in": 0.1})["t"]
    post(daemon, {"camera": "main", "set": {rate: 0}, "t": start + 1.5})
    open_on(page, daemon, "main")
    page.wait_text(box(param), f"{1.5 * speed:g}")
    page.press("d", "copy", Keys.ENTER)
    page.wait_text("#inspected", "copy")
    page.click(".tile[title=main]")
    page.wait_text("#inspected", "main")
    page.find(f"#param-{param}").send_keys(Keys.RIGHT)
    until(lambda: camera(daemon)[param] == pytest.approx(1.5 * speed + step), "the nudge")
    assert camera(daemon, "copy")[param] == pytest.approx(1.5 * speed)


def shown_params(page):
    return set(page.run("""
        for (const group of document.querySelectorAll('details')) group.open = true;
        return [...document.querySelectorAll('.row')].filter((row) => row.checkVisibility())
            .map((row) => row.dataset.param)"""))


def test_only_the_controls_that_apply_are_shown(page, daemon):
    open_on(page, daemon, "main")
    for settings, shown, hidden in [
            ("target=1", "yaw distance fov fallback look_at side bank roll focus keep_in",
             "anchor rail recenter fov_min padding weights avoid_style shake_rate crane_sweep"),
            ("mode=chase avoid=0.2",
             "recenter turn_radius max_turn avoid_style min_distance", "rail"),
            ("mode=turret fit=zoom",
             "anchor frame fov_min fov_max", "yaw distance fov spin recenter"),
            ("mode=rail", "rail rail_at rail_speed", "yaw distance"),
            ("mode=world group=1,2 fit=move", "weights radii padding margin_top", "distance rail"),
            ("mode=eye group=none", "fov roll", "yaw distance avoid position_smoothing")]:
        daemon.run("set", "main", *settings.split())
        until(lambda: (names := shown_params(page)) >= set(shown.split())
              and not names & set(hidden.split()), settings)


def test_a_camera_made_a_turret_stays_where_it_is_and_shows_its_anchor_under_its_mode(page, daemon):
    daemon.run("set", "main", "mode=world", "pitch=30", "distance=4")
    open_on(page, daemon, "main")
    page.choose("#param-mode", "turret")
    until(lambda: camera(daemon)["mode"] == "turret", "the mode")
    assert camera(daemon)["anchor"] == pytest.approx([0, 2, 2 * math.sqrt(3)], abs=1e-3)
    page.wait_text("[aria-label=subject] [data-param=anchor] input", "0", "2", "3.464")


def test_positions_are_shown_and_typed_in_the_chosen_axes(page, daemon):
    daemon.run("set", "main", "mode=turret", "anchor=1,2,3")
    open_on(page, daemon, "main")
    page.tab("files")
    page.choose("#axes", "unreal")
    page.wait_text("[data-param=anchor] :is(input, i)", "-300", "100", "200", "cm")
    page.choose("#axes", "source")
    page.wait_text("[data-param=anchor] i", "in")
    page.enter("[data-param=anchor] input", "(500, -200, 100)")
    until(lambda: camera(daemon)["anchor"] == [5.08, 2.54, -12.7], "the pasted position")


def test_a_groups_weights_are_typed_as_a_list(page, daemon):
    daemon.run("set", "main", "group=1,2")
    open_on(page, daemon, "main")
    shown_params(page)
    page.enter("#param-weights", "2, 0.5")
    until(lambda: camera(daemon)["weights"] == [2, 0.5], "the weights")
    page.click("[data-param=weights] .reset")
    until(lambda: not camera(daemon)["weights"], "the default")


def test_a_slider_with_no_values_in_between_holds_the_camera_and_sets_once(page, daemon):
    open_on(page, daemon, "main")
    shown_params(page)
    page.run("document.querySelector('#param-crane_period').scrollIntoView({block: 'center'})")
    middle = page.middle("#param-crane_period")
    page.mouse("mousePressed", (middle[0] - 20, middle[1]))
    page.mouse("mouseMoved", middle)
    page.wait_text("#program .flag", "Held by you")
    assert "held by console" in daemon.run("set", "main", "fov=30", status=1).stderr
    page.mouse("mouseReleased", middle)
    page.wait_text("#program .flag")
    periods = [cue["set"]["crane_period"] for cue in cues(daemon) if "crane_period" in cue["set"]]
    assert periods == [pytest.approx(30, abs=1)]
