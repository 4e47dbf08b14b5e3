"""Scheduled changes."""

import pytest

from console import MARKUP, open_on, preview_side, settled, until
from keys import make_key, make_token
from web import HTTP, post

pytestmark = pytest.mark.slow


def test_scheduled_changes_count_down_and_can_be_cancelled(page, daemon):
    for name in ("main", MARKUP):
        post(daemon, {"camera": name, "set": {}})
    page.open(daemon)
    daemon.run("take", MARKUP, "--in", 600)
    daemon.run("set", "main", "fov=30", "yaw=5", "--in", 300)
    page.wait_text("#schedule bdi, #schedule small", "main", "yaw, fov", MARKUP, "")
    first = page.texts("#schedule time")[0]
    until(lambda: "04:00" < page.texts("#schedule time")[0] < first <= "05:01", "the countdown")
    page.find("#schedule button").click()
    page.wait_text("#schedule span", f"Cut to {MARKUP}")
    assert [cue["take"] for cue in daemon.get()["scheduled"]] == [MARKUP]
    daemon.run("take", MARKUP, "--in", 1)
    page.wait_text("#program .name", MARKUP)
    page.wait_text("#schedule h2", "1 scheduled")
    page.click("#schedule button")
    page.wait_text("#schedule")


def test_cancel_is_offered_only_to_a_role_that_may(page, start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    daemon = start_daemon("--key", key, *HTTP)
    director = ("--token", make_token(key, "director"))
    daemon.run("set", "main", *director)
    daemon.run("set", "main", "fov=30", "--in", 300, *director)
    daemon.run("take", "main", "--blend", 1, "--in", 600, *director)
    for role, offered in [("viewer", 0), ("operator", 1), ("director", 2)]:
        page.open(daemon, token=make_token(key, role))
        until(lambda: role in "".join(page.texts("#role")).lower(), "the role")
        page.wait_text("#schedule span", "Set mainfov", "Blend to main")
        assert len(page.texts("#schedule button")) == offered
        assert len(page.texts("#schedule li:first-child button")) == min(offered, 1)


def test_a_double_click_on_cancel_cancels_one_change(page, daemon):
    open_on(page, daemon, "main")
    for fov in (30, 40, 50):
        daemon.run("set", "main", f"fov={fov}", "--in", 10 * fov)
    page.wait_text("#schedule h2", "3 scheduled")
    cancel = page.middle("#schedule li:nth-child(2) button")
    page.click_at(cancel)
    page.wait_text("#schedule h2", "2 scheduled")
    page.click_at(cancel, clicks=2)
    assert [cue["set"]["fov"] for cue in settled(page, daemon)["scheduled"]] == [30, 50]


def test_a_cut_and_a_set_can_be_scheduled_from_the_page(page, daemon):
    preview_side(page, daemon)
    page.press("s")
    page.fill_in(after=300, seconds=2)
    page.press("s")
    page.fill_in(after=200, what="fov", value=500)
    until(lambda: "out of range" in page.texts("#question .problem")[0], "the refusal")
    page.fill_in(value="33,5")
    page.wait_text("#schedule span", "Set sidefov", "Blend to side")
    room = daemon.get()
    change, take = room["scheduled"]
    assert change["set"] == {"fov": 33.5} and (take["take"], take["blend"]) == ("side", 2)
    assert 140 < change["t"] - room["time"] <= 200 < take["t"] - room["time"] <= 300
