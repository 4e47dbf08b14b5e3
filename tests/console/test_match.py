"""The console shows the real match: the feed's players, in the room's level, as games show them."""

import base64
import bisect
import json
import math
import struct
from contextlib import ExitStack, contextmanager

import pytest

from arena import head_at, write_level, write_match
from console import open_on, until, wait_notice
from cues import running, solve, write_lines
from programs import json_lines

pytestmark = pytest.mark.slow

SHOTS = {"chase": "target=1 mode=chase distance=5 avoid=0.2 recenter=1",
         "steered": "target=2 distance=6 yaw=90 avoid=0.2 avoid_style=steer roll=10",
         "far": "target=4 mode=world distance=40 pitch=0 avoid=0.2",
         "pair": "group=1,3 fit=move avoid=0.2"}
SETTLED = 6  # seconds of game time after which a camera has forgotten how it began
POSES = """const frames = [];
    const end = show.shown.status().gameTime + given[0];
    while (show.shown.status().gameTime < end || frames.length < 30) {
        await new Promise((next) => setTimeout(next, 23));
        frames.push(Object.fromEntries(show.cameras.map(({name}) => {
            const {position, up, gameTime} = show.shown.solve(name, 16 / 9);
            return [name, {position, up, gameTime}];
        })));
    }
    return frames;"""
HEADS = """return [show.shown.status().shownTime,
                   show.cast.players.map(({id, bones}) => [Number(id), bones.head])]"""


@contextmanager
def match(daemon, folder, players=4):
    """The room runs behind the game, so that on a busy machine every sample is still in time."""
    daemon.run("level", write_level(folder / "arena.obj"))
    for name, values in SHOTS.items():
        daemon.run("set", name, *values.split())
    with running("feed", "--server", daemon.address, "--look-ahead", 2,
                 *write_match(folder, players, 120)):
        yield


def open_match(page, daemon, players=4, **options):
    page.open(daemon, **options)
    until(lambda: page.run("return show.cast.source === 'feed' && show.cast.players.length"
                           " === given[0] && Boolean(show.live.level())", players), "the match")


def wait_for_game_time(page, seconds):
    until(lambda: page.run("return show.live.status().gameTime") > seconds, "the game's clock")


def between(before, after, time):
    share = (time - before["game_time"]) / (after["game_time"] - before["game_time"])
    return [a + share * (b - a) for a, b in zip(before["position"], after["position"])]


def gaps(frames, camera, native):
    """How far each frame is from where the native poses have the camera at that game time. A frame
    is left out if the four poses round it are not in a straight line, as at a jump, or if they move
    at over 20 m/s: a long boom that grazes a wall shortens in steps, between two poses too."""
    native = list({pose["game_time"]: pose for pose in native if "game_time" in pose}.values())
    times = [pose["game_time"] for pose in native]
    found = []
    for shown in (frame[camera] for frame in frames):
        index = bisect.bisect(times, shown["gameTime"])
        if not 2 <= index <= len(times) - 2:
            continue
        first, before, after, last = native[index - 2:index + 2]
        span = after["game_time"] - before["game_time"]
        if span >= 0.02 or math.dist(before["position"], after["position"]) > 20 * span:
            continue
        if all(math.dist(between(first, last, pose["game_time"]), pose["position"]) < 0.002
               for pose in (before, after)):
            assert math.dist(before["up"], shown["up"]) < 0.05
            found.append(math.dist(between(before, after, shown["gameTime"]), shown["position"]))
    return found


def check_agreement(frames, camera, native):
    found = gaps(frames, camera, native)
    assert len(found) >= 5, f"too few frames of {camera} could be compared"
    print(f"{camera}: {len(found)} frames, at most {1000 * max(found):.2f} mm apart")
    assert max(found) < 0.01, camera


def check_players(page, count=4):
    """Returns the instant shown. Between samples a runner cuts the corner by a few millimetres."""
    time, heads = page.run(HEADS)
    assert len(heads) == count
    assert max(math.dist(head, head_at(player, time)) for player, head in heads) < 0.01
    return time


def test_each_monitor_is_within_a_centimetre_of_a_native_viewer(page, daemon, tmp_path):
    def follow(name):
        return running("follow", "--server", daemon.address, "--feed", "--camera", name,
                       "--fps", 300, stdout=(tmp_path / name).open("w"))

    def followed(name):
        return json_lines((tmp_path / name).read_text().rpartition("\n")[0])

    with match(daemon, tmp_path), ExitStack() as viewers:
        for name in SHOTS:
            viewers.enter_context(follow(name))
        open_match(page, daemon)
        wait_for_game_time(page, SETTLED)
        frames = page.run(POSES, 4)
        check_players(page)
        last = frames[-1]["chase"]["gameTime"]
        until(lambda: all(followed(name)[-1]["game_time"] > last for name in SHOTS), "the viewers")
    for name in SHOTS:
        check_agreement(frames, name, followed(name))
    assert max(frame["far"]["position"][2] for frame in frames) < 15, "the arena's wall stops it"


def test_the_timeline_shows_the_players_and_shots_of_a_past_moment(page, daemon, tmp_path):
    with match(daemon, tmp_path):
        open_match(page, daemon)
        wait_for_game_time(page, SETTLED + 7)
        start = page.run("const {playTime, gameTime} = show.live.status();"
                         "return playTime - gameTime")
        page.run("show.playback.paused = true; await show.playback.seek(given[0], show.status)",
                 start + SETTLED)
        until(lambda: page.run("return show.cast.players.length && Boolean(show.shown.level())"),
              "the past's players")
        assert check_players(page) == pytest.approx(SETTLED, abs=0.01)
        page.run("show.playback.paused = false")
        frames = page.run(POSES, 6)  # for longer than one span of the feed
        assert check_players(page) > SETTLED + 5
        assert page.run("return show.cast.trouble") == ""
    for name in SHOTS:
        check_agreement(frames, name, solve(daemon.data / "default.camlog", "--feed", "--camera",
                                            name, "--fps", 500, "--from", start + SETTLED))


def test_an_instant_replay_shows_the_players_of_its_instant(page, daemon, tmp_path):
    with match(daemon, tmp_path):
        wait_for_match(daemon, 4)
        open_match(page, daemon)
        daemon.run("rewind", "--from", 1.5, "--speed", 0)
        until(lambda: page.run(HEADS)[0] == 1.5 and len(page.run(HEADS)[1]) == 4, "the freeze")
        check_players(page)
        daemon.run("live")
        until(lambda: page.run(HEADS)[0] > 4 and len(page.run(HEADS)[1]) == 4, "live again")
        check_players(page)


def wait_for_match(daemon, seconds):
    until(lambda: daemon.get().get("game_time", 0) > seconds, "some of the match")


PIXELS = """const canvas = document.querySelector('#program canvas');
    const {width, height} = canvas;
    return [...given].map(([across, down]) => [...canvas.getContext('2d')
        .getImageData(across * width, down * height, 1, 1).data.slice(0, 3)]);"""


def test_the_picture_has_the_level_and_the_roll_and_hides_whose_eye_it_is(page, daemon, tmp_path):
    """One player stands on a floor that ends at its feet, with the sky above it."""
    def is_sky(*points):
        return [max(pixel) < 70 for pixel in page.run(PIXELS, *points)]

    (tmp_path / "floor.obj").write_text("v -30 0 -30\nv -30 0 30\nv 30 0 30\nv 30 0 -30\nf 1 2 3 4")
    (tmp_path / "still.jsonl").write_text("".join(
        json.dumps({"t": t, "player": 1, "head": [0, 1.6, 0]}) + "\n" for t in range(200)))
    daemon.run("level", tmp_path / "floor.obj")
    daemon.run("set", "main", "target=1", "mode=eye")
    top, bottom, left, right = (0.5, 0.1), (0.5, 0.9), (0.2, 0.5), (0.8, 0.5)
    with running("feed", "--server", daemon.address, "--track", tmp_path / "still.jsonl"):
        open_match(page, daemon, 1, pictures=True)
        until(lambda: is_sky(top, bottom) == [True, False], "the floor under the sky")
        # With its top tipped to the right, the camera has the ground on its right.
        daemon.run("set", "main", "roll=90")
        until(lambda: is_sky(left, right) == [True, False], "the roll")
        # Looking down, it would see its own body.
        daemon.run("set", "main", "roll=0", "pitch_trim=-80")
        until(lambda: is_sky(top) == [False], "the floor")
        red, _, blue = page.run(PIXELS, (0.52, 0.6))[0]
        assert blue > red, "player 1 wears orange"


def test_a_gltf_level_dropped_on_the_page_is_stored_where_its_nodes_put_it(page, daemon, tmp_path):
    corners = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)
    document = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [10, 0, 0], "children": [1]}, {"scale": [2, 3, 1], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "absent.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "wall.bin"}]}
    open_on(page, daemon, "main")
    page.give_file(write_lines(tmp_path / "split.gltf", document))
    wait_notice(page, "split.gltf: its data is in another file")
    document["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(corners).decode()
    page.give_file(write_lines(tmp_path / "wall.gltf", document))
    until(lambda: page.run("return Boolean(show.live.level())"), "the level")
    assert page.run("return [...show.live.level().mesh().positions]") == [
        10, 0, 0, 12, 0, 0, 10, 3, 0]
