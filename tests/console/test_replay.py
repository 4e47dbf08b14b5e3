"""A real match in the console: its feed and level, instant replay, video, and the director."""

import json
import math
import subprocess

import pytest
from selenium.webdriver import Keys

from console import camera, map_spot, open_on, until, wait_notice, wait_until_room_time
from programs import json_lines
from running import running
from web import post

pytestmark = pytest.mark.slow

LEVEL = """v -40 0 -40\nv -40 0 40\nv 40 0 40\nv 40 0 -40\nf 1 2 3 4
v 0 0 4\nv 0 0 8\nv 0 5 8\nv 0 5 4\nf 5 6 7 8
v 10 3 10\nv 10 3 30\nv 30 3 30\nv 30 3 10\nf 9 10 11 12\n"""


def ada_at(seconds):
    """She walks along -Z at half a metre a second, so her place tells the game time."""
    return [-5, 1.6, -0.5 * seconds]


@pytest.fixture
def match(daemon, tmp_path):
    """A daemon that a game feeds. Grace stands behind the wall, as seen from +X."""
    lines = [{"t": 0, "player": 2, "head": [-3, 1.6, 6], "root": [-3, 0, 6]}]
    for step in range(6000):
        x, y, z = ada_at(step / 20)
        lines.append({"t": step / 20, "player": 1, "head": [x, y, z], "root": [x, 0, z],
                      "facing": 180})
    (tmp_path / "track.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (tmp_path / "level.obj").write_text(LEVEL)
    for player, name in [(1, "Ada"), (2, "Grace")]:
        post(daemon, {"roster": player, "name": name})
    daemon.run("set", "main", "target=1", "mode=world", "yaw=-90", "distance=4")
    with running(daemon, "feed", "--track", tmp_path / "track.jsonl"):
        yield daemon


def open_match(page, match, **options):
    page.open(match, **options)
    page.wait_text("#performers", "2 real players, from the game's feed")


def shown_seconds(page):
    """The game time at which the monitors show Ada, or None while she is absent."""
    place = page.run("return show.cast.players.find(({id}) => id === 1n)?.bones.head")
    return place and place[2] / -0.5


def test_a_dropped_level_is_the_rooms_and_the_monitors_solve_against_it(page, match, tmp_path):
    match.run("set", "main", "target=2", "distance=8", "pitch=0", "avoid=0.25")
    open_match(page, match)
    page.give_file(tmp_path / "level.obj")
    wait_notice(page, "level.obj is now the room's level")
    until(lambda: math.dist(page.run("return show.shown.solve().position"), [-0.25, 1.6, 6]) < 0.01,
          "the camera to stop at the wall")
    native = json_lines(match.run("follow", "--feed", "--for", 1).stdout)[-1]
    assert math.dist(native["position"], [-0.25, 1.6, 6]) < 0.01
    page.tab("files")
    page.click("#remove-level")
    page.fill_in()
    until(lambda: "level" not in match.get(), "the removal")


def test_tiles_say_blocked_lost_and_out_of_the_picture(page, match, tmp_path):
    match.run("level", tmp_path / "level.obj")
    match.run("set", "behind", "target=2", "mode=turret", "anchor=6,1.6,6")
    match.run("set", "nobody", "target=99")
    match.run("set", "away", "target=1", "yaw_trim=120")
    open_match(page, match, size=(1400, 900))
    page.wait_text(".tile :is(.name, .fault)",
                   "main", "behind", "Blocked", "nobody", "Lost", "away", "Out of the picture")


def test_a_turret_is_placed_above_the_levels_floor(page, match, tmp_path):
    match.run("level", tmp_path / "level.obj")
    open_match(page, match, size=(1200, 800))
    until(lambda: page.texts("#map-height"), "the floor plan")
    page.find("#map-height").send_keys(Keys.END)
    page.click("#map-tools [value=turret]")
    page.click_at(map_spot(page, 20, 20))
    until(lambda: "turret" in match.get()["cameras"], "the turret")
    assert camera(match, "turret")["anchor"] == pytest.approx([20, 3 + 2.2, 20], abs=0.5)


def pick_a_past_mark(page, match):
    """Gives the game time of a mark made before the page opened."""
    until(lambda: match.get().get("game_time", 0) > 4, "some match")
    marked = post(match, {"mark": "goal"})["t"]
    room = match.get()
    wait_until_room_time(match, marked + 2)
    open_match(page, match)
    page.tab("moments")
    page.click("#marks button")
    return room["game_time"] - (room["time"] - marked)


def test_the_timeline_scrubs_the_match_itself(page, match):
    moment = pick_a_past_mark(page, match)
    until(lambda: shown_seconds(page) == pytest.approx(moment, abs=0.02), "the players then")
    page.find("#track").send_keys(Keys.LEFT, Keys.LEFT)
    until(lambda: shown_seconds(page) == pytest.approx(moment - 2, abs=0.02), "two seconds before")
    page.press("l")
    until(lambda: (shown_seconds(page) or 0) > moment + 2, "the present")


def test_an_instant_replay_is_previewed_here_sent_to_every_screen_and_ended(page, match):
    moment = pick_a_past_mark(page, match)
    page.enter("#moment-before", "2")
    page.enter("#moment-seconds", "1")
    page.run("""window.previewed = [];
                setInterval(() => show.playback.previewed === undefined || previewed.push(
                    show.cast.players.find(({id}) => id === 1n)?.bones.head[2] / -0.5), 10)""")
    page.click("#moment-preview")
    until(lambda: page.run("return previewed.length && show.playback.paused"), "the preview")
    previewed = [seconds for seconds in page.run("return previewed") if seconds]
    assert moment - 2.02 < min(previewed) < max(previewed) < moment - 0.98
    until(lambda: shown_seconds(page) == pytest.approx(moment, abs=0.02), "the return")
    assert "rewind" not in match.get()
    page.enter("#moment-seconds", "60")
    page.enter("#moment-speed", "0,1")
    page.press("i")
    page.wait_text("#program .lamp", "Instant replay")
    rewind = match.get()["rewind"]
    assert (rewind["from"], rewind["speed"]) == pytest.approx((moment - 2, 0.1), abs=0.02)
    until(lambda: moment - 2.02 < (shown_seconds(page) or 0) < moment, "the replayed players")
    page.press("o")
    page.wait_text("#program .lamp", "Program")
    assert "rewind" not in match.get()


def test_a_freeze_holds_the_moment_while_the_director_cuts(page, match):
    match.run("set", "side", "target=2")
    moment = pick_a_past_mark(page, match)
    page.enter("#moment-seconds", "300")
    page.enter("#moment-speed", "0")
    page.click("#rewind")
    page.wait_text("#program .lamp", "Instant replay")
    page.press("2")
    page.wait_text("#program :is(.lamp, .name)", "Instant replay", "side")
    until(lambda: shown_seconds(page) == pytest.approx(moment, abs=0.02), "the frozen players")


def test_the_unattended_director_cuts_until_a_person_does(page, match):
    open_match(page, match)
    page.tab("files")
    page.click("#auto")
    until(lambda: match.get()["program"].startswith("auto"), "its first cut")
    page.wait_text("#unattended", "Unattended")
    page.press("1")
    until(lambda: "Unattended in" in page.texts("#unattended")[0], "it to yield")
    page.click("#auto")
    page.wait_text("#unattended, #program .name", "main")


def test_without_a_feed_the_page_says_so_and_offers_no_unattended_director(page, daemon):
    open_on(page, daemon, "main")
    page.wait_text("#performers", "Stand-in performers: no game feeds this room")
    assert not page.find("#auto").is_enabled()


def test_a_span_of_the_program_is_saved_as_a_video(page, daemon):
    """The program cuts from a blue shirt to the dark sky, halfway through the span."""
    daemon.run("set", "main", "target=2", "bone=chest", "distance=1.5", "position_smoothing=0")
    daemon.run("set", "sky", "pitch=-90", "anchor=0,50,0")
    cut = post(daemon, {"take": "sky", "in": 1.5})["t"]
    wait_until_room_time(daemon, cut + 1)
    page.open(daemon, size=(640, 360), pictures=True)
    page.tab("moments")
    page.click("#video")
    page.fill_in(**{"from": f"{cut - 0.49:.3f}", "seconds": 1, "height": 360})
    video = page.downloaded("*.mp4", "*.webm")
    probe = json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", video]))
    assert (probe["streams"][0]["width"], probe["streams"][0]["height"]) == (640, 360)
    assert float(probe["format"]["duration"]) == pytest.approx(1, abs=0.04)
    middles = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", video, "-vf", "crop=2:2,scale=1:1", "-pix_fmt", "rgb24",
         "-f", "rawvideo", "-"])
    shirt = [blue > red + 50 for red, blue in zip(middles[::3], middles[2::3])]
    assert shirt == [True] * 15 + [False] * 15
