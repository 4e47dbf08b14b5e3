"""Starting a show from nothing: players, cameras and their names."""

import pytest
from selenium.webdriver import Keys

from console import camera, open_on, settled, until
from programs import ROOT, json_lines

pytestmark = pytest.mark.slow

# In one call, since there are many shots.
ADD = """
    document.querySelector('#add').click();
    const form = document.querySelector('#question form');
    form.elements.name.value = form.elements.shot.value = given[0];
    form.elements.player.value = '42';
    form.requestSubmit()"""


def test_every_shot_of_the_cookbook_is_offered_and_follows_the_chosen_players(page, daemon):
    page.open(daemon)
    page.tab("players")
    for player, name in [(41, "Ada"), (42, "Grace")]:
        page.click("#add-player")
        page.fill_in(id=player, name=name)
        until(lambda: name in page.texts("#roster bdi"), name)
    sheets = sorted((ROOT / "docs/shots").glob("*.jsonl"))
    for sheet in sheets:
        page.run(ADD, sheet.stem)
        page.wait_text("#inspected", sheet.stem)
    room = settled(page, daemon)
    for sheet in sheets:
        made = room["cameras"][sheet.stem]
        first = [cue for cue in json_lines(sheet.read_text()) if cue["t"] == 0 and "set" in cue]
        shot = next((cue["take"] for cue in json_lines(sheet.read_text()) if "take" in cue),
                    first[0]["camera"])
        wanted = {name: value for cue in first if cue["camera"] == shot
                  for name, value in cue["set"].items()}
        wanted["yaw"] = (wanted.get("yaw", 0) - 180) % -360 + 180
        for name in wanted.keys() - {"target", "group", "fallback", "look_at", "rail", "rail_at"}:
            assert made[name] == pytest.approx(wanted[name], abs=1e-3), (sheet.stem, name)
        assert (made["group"] or [made["target"], 41]) == [42, 41]
        assert "rail" not in wanted or made["rail"] in room["rails"]


def test_a_player_is_renamed_and_taken_off_the_roster(page, daemon):
    daemon.run("set", "main", "target=7")
    open_on(page, daemon, "main")
    page.tab("players")
    for name, shown in [("Ada", "Ada"), ("", "Player 7")]:
        page.click("#roster button")
        page.fill_in(name=name)
        page.wait_text("#program .detail, #roster bdi", f"{shown} · body", shown)


def test_a_camera_on_air_is_renamed_and_keeps_its_key_and_values(page, daemon):
    daemon.run("set", "main", "fov=33", "target=2")
    open_on(page, daemon, "main", "side")
    before = camera(daemon)
    page.press(Keys.F2, "side", Keys.ENTER)
    page.wait_text("#question .problem", 'There is already a camera "side"')
    page.fill_in(name="close")
    page.wait_text("#program .name, .tile :is(kbd, .name)", "close", "1", "close", "2", "side")
    assert camera(daemon, "close") == before
    page.press("2")
    page.wait_text("#program .name", "side")
    page.control("z")
    page.wait_text("#program .name, .tile :is(kbd, .name)", "side", "1", "main", "2", "side")
