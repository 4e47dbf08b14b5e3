"""Logging in, roles, holds, and a daemon that stops answering."""

import subprocess
import time

import pytest
from selenium.webdriver import Keys

from browser import PATIENCE
from console import MARKUP, camera, cues, open_on, settled, until, wait_notice
from keys import make_key, make_token
from programs import BUILD, frozen, json_lines
from web import HTTP, http_address, post

pytestmark = pytest.mark.slow

KEEP_HOLDING = """setInterval(() => {
    show.live.stage('main', {fov: 45});
    show.live.drag('main');
}, 20)"""


def test_markup_in_a_name_is_only_text(page, daemon):
    for cue in [{"roster": 1, "name": MARKUP}, {"rail": MARKUP, "points": [[0, 1, 0], [4, 1, 0]]},
                {"camera": MARKUP, "set": {"target": 1, "rail": MARKUP}}, {"mark": MARKUP}]:
        post(daemon, cue, room=MARKUP)
    page.open(daemon, room=MARKUP, name=MARKUP)
    page.wait_text("#room, #program .name, .tile .name, #inspected", *[MARKUP] * 4)
    page.press("w")
    page.wait_text("#people td", MARKUP, "director", "")
    assert len(page.driver.find_elements("css selector", "img")) == 1  # the logo


def test_a_hold_shows_who_has_it_and_a_director_can_break_it(page, daemon):
    open_on(page, daemon, "main")
    with subprocess.Popen([BUILD / "tests/cli_holder", daemon.address]) as holder:
        page.wait_text(".tile .flag", "Held by Ada")
        assert not page.find("#param-yaw").is_enabled()
        page.press("w")
        until(lambda: "Ada|director|main" in "|".join(page.texts("#people td")), "the list")
        page.press(Keys.ESCAPE)
        page.find("#break-hold").click()
        assert holder.wait(PATIENCE) == 0


def test_a_keyed_daemon_asks_for_a_token_and_a_viewers_is_read_only(page, start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    daemon = start_daemon("--key", key, *HTTP)
    director = make_token(key, "director")
    for name in ("main", "wide"):
        post(daemon, {"camera": name, "set": {}}, token=director)
    page.open(daemon, state="Refused")
    page.wait_text("#login .problem", "This daemon needs a token")
    page.press(make_token(key, "viewer"), Keys.ENTER)
    page.wait_text("#role", "Viewer · read-only")
    page.wait_text(".tile .name", "main", "wide")
    assert not any(page.find(control).is_enabled() for control in ("#param-yaw", "#cut", "#add"))
    page.press("2")
    page.wait_text("#notices p", "This page is read-only: it has a viewer's token")
    page.open(daemon, token=director)
    page.wait_text("#role", "Director")
    assert page.driver.current_url == "http://%s:%d/#room=default" % http_address(daemon)
    assert daemon.get("--token", director)["program"] == "main"


def test_the_page_says_when_the_daemon_is_away_and_comes_back_by_itself(page, daemon):
    open_on(page, daemon, "main")
    daemon.flags = ["--http", "%s:%d" % http_address(daemon)]
    assert daemon.stop() == 0
    page.wait_text("#state", "Reconnecting")
    assert page.texts(".tile .name") == ["main"] and not page.find("#cut").is_enabled()
    daemon.start()
    daemon.run("set", "wide")
    page.wait_text("#state, .tile .name", "Connected", "main", "wide")
    daemon.run("reset")
    page.wait_text("#empty h2", "No cameras in “default”")
    # The browser itself logs each connection that is refused.
    assert all("WebSocket connection" in error for error in page.errors())


def test_changes_made_while_the_daemon_is_frozen_are_dropped_and_never_confirmed(page, daemon):
    open_on(page, daemon, "main", "side")
    with frozen(daemon.process):
        page.press("2", "m")
        wait_notice(page, "No answer to the mark “mark 1”")
        assert page.texts("#state") != ["Connected"]
        time.sleep(1)  # past the deadline on the daemon's clock too
    wait_notice(page, "Dropped the cut to “side”")
    wait_notice(page, "Dropped the mark “mark 1”")
    assert [cue["camera"] for cue in cues(daemon)] == ["main", "side"]
    page.wait_text("#state", "Connected")
    page.press("m")
    wait_notice(page, "Marked")
    assert [text for text in page.notices() if "Marked" in text] == ["Marked “mark 2”"]
    assert cues(daemon)[-1]["mark"] == "mark 2"


def test_a_refusal_by_the_daemon_is_one_notice(page, daemon):
    open_on(page, daemon, "main")
    first = page.driver.current_window_handle
    page.new_tab()
    page.open(daemon, name="Ada")
    page.wait_text("#program .name", "main")
    page.run(KEEP_HOLDING)
    page.driver.switch_to.window(first)
    page.wait_text(".tile .flag", "Held by Ada")
    x, y = page.middle("#program canvas")
    page.mouse("mousePressed", (x, y))
    page.mouse("mouseMoved", (x + 30, y))
    wait_notice(page, "held by Ada")
    page.mouse("mouseReleased", (x + 30, y))
    settled(page, daemon)
    assert len(page.texts("#notices p")) == 1 and camera(daemon)["yaw"] == 0


def test_of_two_pages_with_one_name_only_the_holder_is_listed_as_holding(page, daemon):
    open_on(page, daemon, "main")
    page.new_tab()
    page.open(daemon)
    page.wait_text("#program .name, #open-people", "2 connected", "main")
    page.run(KEEP_HOLDING)
    page.press("w")
    until(lambda: sorted(page.texts("#people td:last-child")) == ["", "main"], "the list")
    assert page.texts("#people td:first-child") == ["console", "console"]


def test_under_a_key_the_typed_name_counts_unless_the_token_has_one(page, keyed):
    page.open(keyed, token=keyed.token("director"), name="Grace")
    page.press("w")
    page.wait_text("#people td:first-child", "Grace")
    page.press(Keys.ESCAPE)
    page.open(keyed, token=keyed.token("operator", "--name", "Ada"), name="Grace")
    page.wait_text("#role, #open-people", "Operator", "1 connected")
    page.press("r")
    page.wait_text("#login-named", "Your token names you “Ada”, whatever is typed here.")


def test_a_fresh_link_clears_the_refusal_of_an_expired_token(page, keyed):
    page.open(keyed, state="Refused", token=keyed.token("director", "--ttl", 1))
    until(lambda: "expired" in "".join(page.texts("#login .problem")), "the refusal")
    fresh = keyed.token("director")
    page.open(keyed, token=fresh)
    page.wait_text("#login, #trouble")
    page.press("r")
    assert page.texts("#login [name=token]") == [fresh]
    page.press(Keys.ENTER)
    page.wait_text("#state, #login, #role", "Connected", "Director")


def test_a_token_that_is_not_well_formed_is_not_kept(page, keyed):
    token = keyed.token("director")
    page.open(keyed, state="No room", token=token * 5)
    assert "token" in page.texts("#login .problem")[0]
    page.driver.refresh()
    page.wait_text("#login .problem", "This daemon needs a token")
    page.press(token, Keys.ENTER)
    page.wait_text("#role", "Director")
    page.open(keyed, token=token * 3)
    until(lambda: "token" in "".join(page.texts("#login .problem")), "the complaint")
    page.driver.refresh()
    page.wait_text("#state, #role", "Connected", "Director")


def test_a_reset_is_announced(page, daemon):
    open_on(page, daemon, "main")
    assert page.notices() == []
    daemon.run("reset")
    wait_notice(page, "The room was reset")
    page.wait_text("#empty p",
                   "The room was reset, and a new match begins. The first camera made goes on air.")


def test_a_delayed_viewer_is_told_of_the_delay_and_keeps_the_old_match_after_a_reset(page, keyed):
    director = keyed.token("director")
    post(keyed, {"camera": "old", "set": {}}, token=director)
    page.open(keyed, token=keyed.token("viewer", "--min-delay", 8))
    page.wait_text("#delay, #open-people", "8 s behind")
    page.wait_text(".tile .name", "old")
    keyed.run("reset", "--token", director)
    page.tab("files")
    page.click("#download")
    page.find("#track").send_keys(Keys.HOME, Keys.RIGHT)
    page.wait_text("#program :is(.lamp, .name)", "Replay", "old")
    assert [cue["camera"] for cue in json_lines(page.downloaded("*.jsonl").read_text())] == ["old"]
    wait_notice(page, "The room was reset")
