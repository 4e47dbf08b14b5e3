"""Touch, and the page on screens of every size."""

import pytest

from console import FOV_BOX, camera, open_on, settled, until, wait_notice

pytestmark = pytest.mark.slow


def test_on_a_tablet_one_finger_orbits_and_two_zoom(page, daemon):
    open_on(page, daemon, "main", size=(768, 1024), touch=True)
    assert page.run("return document.documentElement.scrollWidth") == 768
    width = page.run("return document.querySelector('#program canvas').clientWidth")
    page.touch("touchStart", (100, 200))
    page.touch("touchMove", (200, 200))
    page.touch("touchEnd")
    until(lambda: abs(camera(daemon)["yaw"] - 180 * 100 / width) < 0.01, "the orbit")
    page.touch("touchStart", (100, 200), (199, 200))
    page.touch("touchMove", (100, 200), (299, 200))
    page.touch("touchEnd")
    until(lambda: camera(daemon)["distance"] == 1.25, "the pinch")


PHONE = (390, 844)


def test_a_scroll_or_a_tap_that_starts_on_a_slider_or_a_monitor_changes_nothing(page, daemon):
    daemon.run("set", "main", "target=1")
    open_on(page, daemon, "main", size=PHONE, touch=True)
    rev = daemon.get()["rev"]
    page.tab("controls")
    page.run("document.querySelector('#param-distance').scrollIntoView({block: 'center'})")
    page.touch("touchStart", page.middle("#param-distance"))
    page.touch("touchEnd")
    before = page.run("return document.querySelector('#controls').scrollTop")
    page.swipe(page.middle("#param-distance"), 12, -90)
    until(lambda: page.run("return document.querySelector('#controls').scrollTop") > before,
          "the scroll")
    for monitor in ("#program canvas", "#preview canvas"):
        page.swipe(page.middle(monitor), -8, 80)
    assert settled(page, daemon)["rev"] == rev


def test_a_finger_that_sets_off_sideways_moves_a_slider_from_where_it_was(page, daemon):
    open_on(page, daemon, "main", size=PHONE, touch=True)
    page.tab("controls")
    page.run("document.querySelector('#param-distance').scrollIntoView({block: 'center'})")
    travel = page.box_of("#param-distance")["width"] - 12
    page.swipe(page.middle("#param-distance"), travel / 4, 3)
    until(lambda: camera(daemon)["distance"] == pytest.approx(2.5 + 19.7 / 4, abs=0.1), "the drag")


REACHABLE = """
    return given[0].filter((selector) => {
        const element = document.querySelector(selector);
        const {left, right, top, bottom, width} = element.getBoundingClientRect();
        const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        const whole = element.scrollWidth <= element.clientWidth + 1;
        return !(width >= 24 && inside && whole && element.contains(hit));
    })"""


@pytest.mark.parametrize("size, touch", [((1600, 850), False), ((1000, 640), False),
                                         ((800, 560), False), ((844, 390), True), (PHONE, True),
                                         ((768, 1024), True), ((1024, 768), True)])
def test_the_monitors_and_cut_stay_in_view_whatever_is_being_done(page, daemon, size, touch):
    always = ["#program canvas", "#preview canvas", "#cut", "#blend", "#mark", "#live", "#track"]
    open_on(page, daemon, "main", "side", size=size, touch=touch)
    page.press("9")
    wait_notice(page, "No camera has the key 9")
    notice, tile = page.box_of("#notices"), page.box_of(".tile")
    assert notice["left"] >= tile["right"] or notice["bottom"] <= tile["top"]
    for tab in page.run("""return [...document.querySelectorAll('#tabs button')]
                               .filter((tab) => tab.checkVisibility()).map((tab) => tab.value)"""):
        page.tab(tab)
        page.run("document.querySelector(given[0]).scrollIntoView()", FOV_BOX)
        assert page.run(REACHABLE, always + [FOV_BOX] * (tab == "controls")) == [], tab
        assert page.run("""const {scrollWidth, scrollHeight} = document.body;
                           return [scrollWidth, scrollHeight]""") == list(size), tab
