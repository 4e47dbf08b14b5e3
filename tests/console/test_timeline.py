"""The room's past: the timeline and its marks."""

import math

import pytest
from selenium.webdriver import Keys

from console import cues, open_on, settled, until, wait_until_room_time
from programs import camsync
from web import post

pytestmark = pytest.mark.slow


def test_the_timeline_shows_the_past_and_gives_the_cue_sheet(page, daemon):
    open_on(page, daemon, "main", "wide")
    until(lambda: daemon.get()["time"] > 4, "some past")
    taken = post(daemon, {"take": "wide"})["t"]
    page.wait_text("#program .name", "wide")
    page.find("#track").send_keys(Keys.HOME)
    page.wait_text("#clock, #program .lamp", "00:00.0", "Replay")
    page.press(Keys.RIGHT, Keys.RIGHT)
    page.wait_text("#clock, #program .name", "00:02.0", "main")
    page.press("1")
    page.wait_text("#notices p", "This is a replay: return to live to make changes")
    page.press("k")
    page.wait_text("#program .name, #program .lamp", "Replay", "wide")
    assert page.run("return show.time") >= taken
    daemon.run("take", "main")  # after the page fetched the log
    page.wait_text("#program .name, #program .lamp", "Replay", "main")
    page.press("l")
    page.wait_text("#program .lamp", "Program")
    page.tab("files")
    page.click("#download")
    sheet = page.downloaded("default.jsonl")
    assert sheet.read_text() == camsync("log", daemon.data / "default.camlog").stdout


def test_scrubbing_puts_the_camera_on_the_performer_as_it_was_then(page, daemon):
    daemon.run("set", "main", "target=1", "position_smoothing=0", "deadzone=0")
    open_on(page, daemon, "main")
    until(lambda: daemon.get()["time"] > 4, "some past")
    page.actions().click_and_hold(page.find("#track")).perform()
    page.wait_text("#program .lamp", "Replay")
    middle = page.run("return show.time")
    page.actions().move_by_offset(10, 0).release().perform()
    until(lambda: page.run("return show.time") > middle, "the scrub")
    pivot, head = page.run(
        "return [show.shown.solve(null, 1).pivot, show.cast.players[0].bones.head]")
    assert 1.5 < middle < daemon.get()["time"] / 2
    assert math.dist(pivot, head) < 1e-4


def test_m_marks_at_once_with_a_number_or_the_name_given_beforehand(page, daemon):
    open_on(page, daemon, "main")
    page.press("m", "m")
    page.tab("moments")
    page.find("#mark-name").send_keys("goal 1", Keys.ENTER)
    before = settled(page, daemon)["time"]
    page.press("m")
    after = settled(page, daemon)["time"]
    stored = cues(daemon)
    assert [cue["mark"] for cue in stored[1:]] == ["mark 1", "mark 2", "goal 1"]
    assert before <= stored[-1]["t"] <= after


def shots(page):
    return page.run("return show.history.shots.map(({name}) => name)")


def test_the_timeline_has_only_what_went_on_air(page, daemon):
    page.open(daemon)
    for name in ("first", "cancelled", "removed", "last"):
        daemon.run("set", name)
    withdrawn = post(daemon, {"take": "cancelled", "in": 6})
    post(daemon, {"take": "removed", "in": 6})
    post(daemon, {"remove": "removed"})
    post(daemon, {"take": "last", "in": 6.5})
    until(lambda: page.run("return show.live.scheduled().length") == 3, "the schedule")
    page.run("await show.history.catchUp(show.status)")
    post(daemon, {"cancel": withdrawn["rev"]})
    page.wait_text("#program .name", "last")
    assert shots(page) == ["first", "last"]
    for name in ("first", "cancelled", "last"):
        post(daemon, {"remove": name})
    post(daemon, {"camera": "again", "set": {}, "in": 0.5})
    page.wait_text("#program .name", "again")
    page.driver.refresh()
    until(lambda: shots(page) == ["first", "last", "", "again"], "the same from the log")


def test_marks_are_listed_and_a_click_goes_to_one(page, daemon):
    post(daemon, {"roster": 4, "name": "Ada"})
    daemon.run("set", "main")
    goal = post(daemon, {"mark": "goal", "players": [4, 5], "in": 0.5})["t"]
    wait_until_room_time(daemon, goal + 0.5)
    open_on(page, daemon, "main")
    post(daemon, {"mark": "foul", "players": [4]})
    page.tab("moments")
    page.wait_text("#marks :is(bdi, small)", "foul", "Ada", "goal", "Ada, Player 5")
    page.click("#marks button:last-child")
    page.wait_text("#program .lamp, #play", "Replay", "Play")
    assert page.run("return show.time") == pytest.approx(goal, abs=1e-5)


def test_the_labels_on_the_timeline_do_not_cover_each_other(page, daemon):
    daemon.run("set", "main")
    for number in range(12):
        post(daemon, {"mark": f"a long name {number}"})
    open_on(page, daemon, "main")
    until(lambda: page.run("return show.history.marks.length") == 12, "the marks")
    labels = page.run("""
        const context = document.querySelector('#track canvas').getContext('2d');
        const drawn = [];
        context.fillText = (text, x, y) =>
            drawn.push([y, x, x + context.measureText(text).width, text]);
        context.clearRect = () => drawn.splice(0);
        while (!drawn.length) await new Promise(requestAnimationFrame);
        return drawn""")
    top = sorted(label[1:] for label in labels if label[0] == min(labels)[0])
    assert "a long name 11" in [text for _, _, text in top]
    assert all(before[1] <= after[0] for before, after in zip(top, top[1:]))


@pytest.mark.parametrize("room", [".", "..", "a/b?c&d+e f"])
def test_a_room_of_any_name_has_a_timeline(page, daemon, room):
    daemon.run("set", "main", "--room", room)
    page.open(daemon, room=room)
    page.wait_text("#program .name", "main")
    page.press("k")
    page.wait_text("#program :is(.lamp, .name)", "Replay", "main")
