"""camsync in OpenArena: one match between bots, watched under Xvfb. `./run test --game` runs it."""

import json
import math
import shutil
import sys
import time
from types import SimpleNamespace

import pytest

from browser import Browser
from cues import solve
from programs import BUILD, ROOT, Daemon, camsync, json_lines, wait_for
from relay import Relay
from web import HTTP

sys.path.insert(0, str(ROOT / "client/examples/openarena"))

from match import BOTS, Match  # noqa: E402

pytestmark = pytest.mark.slow

INCH, SIZE, PLAYERS = 0.0254, (256, 144), 6
LOST, REWIND = 2, 256
SETTLING_MS = 6000  # a joiner has no history, and takes this long to fall into step


class Spectator:
    def __init__(self, folder, name):
        self.name, self.trace = name, folder / f"{name}.jsonl"
        self.trace.touch()
        self.cvars = {"camsync_trace": self.trace, "camsync_step": 7}

    def frames(self):
        return json_lines(self.trace.read_text().rpartition("\n")[0])

    def wait_for_frames(self, engine):
        engine.wait_until(self.frames, "draw a frame")


def direct(daemon):
    """Cuts, blends, a replay in slow motion with a cut in it, and a freeze."""
    for seconds, order in [(3, "take second --blend 1"), (3, "set second yaw=140 --blend 2"),
                           (3, "take first"), (3, "rewind --from -4 --for 3 --speed 0.5"),
                           (5, "take second"), (2, "rewind --from -2 --speed 0"), (4, "live")]:
        daemon.run(*order.split())
        time.sleep(seconds)


def set_cameras(daemon):
    wait_for(lambda: len(daemon.get()["roster"]) == PLAYERS, "the bots to join", 60)
    cues = json_lines((ROOT / "docs/shots/match-follow.jsonl").read_text())
    shot = next(cue["set"] for cue in cues if "set" in cue)
    for camera, bot in ("first", BOTS[0]), ("second", BOTS[3]):
        daemon.run("set", camera, *(f"{name}={str(value).lower()}" for name, value in shot.items()
                                    if name != "target"), f"target={bot}")
    daemon.run("take", "first")


def watch(match, daemon, server, spectator, fps, lag):
    game, room = (match.enter_context(Relay(to, lag / 2)).address
                  for to in (SimpleNamespace(address=f"127.0.0.1:{server.port}"), daemon))
    return match.spectate(spectator.name, SIZE, game, {
        "camsync_server": room, "com_maxfps": fps, **spectator.cvars})


def open_console(match, daemon):
    """Returns a function that gives the program monitor's poses so far, in the game's axes."""
    page = Browser()
    match.callback(page.driver.quit)
    page.open(daemon)
    page.wait_text("#program .name", "first")
    page.run("""window.poses = [];
                setInterval(() => {
                    const {time, position} = show.shown.solve(null, 16 / 9);
                    poses.push([time, ...position]);
                }, 50);""")
    return lambda: [{"t": t, "position": [-z / INCH, -x / INCH, y / INCH]}
                    for t, x, y, z in page.run("return poses")]


def play_demo(match, recorded, log, spectator, until_ms):
    engine = match.show(spectator.name, SIZE, {
        "camsync_log": log, "com_maxfps": 40, **spectator.cvars}, "wait")
    shutil.copytree(recorded, engine.mod / "demos")
    engine.command("demo match")
    spectator.wait_for_frames(engine)
    engine.wait_until(lambda: spectator.frames()[-1]["live_ms"] >= until_ms, "play the demo")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("match")
    near, far, demo = (Spectator(folder, name) for name in ("near", "far", "demo"))
    daemon = Daemon(folder / "data", *HTTP)
    with Match(folder, BUILD / "openarena") as match:
        match.callback(daemon.finish)
        match.use_virtual_screen(*SIZE)
        server = match.serve(daemon.address, "oa_dm4", PLAYERS)
        set_cameras(daemon)
        console = open_console(match, daemon)
        engines = [watch(match, daemon, server, near, 33, 0.02),
                   watch(match, daemon, server, far, 21, 0.15)]
        for spectator, engine in zip((near, far), engines):
            spectator.wait_for_frames(engine)
        engines[0].command("record match")
        time.sleep(1)
        start_ms = near.frames()[-1]["live_ms"] + SETTLING_MS
        time.sleep(SETTLING_MS / 1000)
        direct(daemon)
        end_ms = far.frames()[-1]["live_ms"]
        room, in_console = daemon.get(), console()
        time.sleep(1)
        engines[0].command("stoprecord")
        engines[0].wait_until(lambda: "Stopped demo" in engines[0].said(), "stop recording")
    log = folder / "data/default.camlog"
    with Match(folder, BUILD / "openarena") as match:
        match.use_virtual_screen(*SIZE)
        play_demo(match, engines[0].mod / "demos", log, demo, end_ms)
    frames = {each.name: [frame for frame in each.frames() if start_ms <= frame["live_ms"] < end_ms]
              for each in (near, far, demo)}
    first, last = (frames["near"][end]["t"] for end in (0, -1))
    frames["console"] = [frame for frame in in_console if first <= frame["t"] <= last]
    return SimpleNamespace(frames=frames, log=log, room=room,
                           said=[engine.said() for engine in (server, *engines)])


def check_gaps(title, inches, limit):
    gaps = sorted(gap * INCH for gap in inches)
    print(f"{title}: {len(gaps)} frames, median {gaps[len(gaps) // 2] * 1000:.2f} mm, "
          f"largest {gaps[-1] * 1000:.2f} mm, {sum(gap > limit for gap in gaps)} over the limit")
    assert gaps[-1] <= limit


@pytest.mark.parametrize("other", ["far", "demo"])
def test_two_screens_agree_at_equal_game_times(played, other):
    near = {frame["live_ms"]: frame for frame in played.frames["near"]}
    pairs = [(near[frame["live_ms"]], frame) for frame in played.frames[other]
             if frame["live_ms"] in near]
    assert len(pairs) >= 10
    assert all(abs(a["game_time"] - b["game_time"]) < 0.001 for a, b in pairs)
    check_gaps(f"near and {other}", [math.dist(a["position"], b["position"]) for a, b in pairs],
               limit=0.01)


@pytest.fixture(scope="module")
def from_the_feed(played):
    return solve(played.log, "--feed", "--fps", 1000, "--axes", "source",
                 "--to", played.frames["near"][-1]["t"] + 1)


@pytest.mark.parametrize("name", ["near", "far", "demo", "console"])
def test_every_frame_is_the_shot_that_the_feed_and_the_level_give(played, from_the_feed, name):
    """Each within 5 mm of that, so any two are within 1 cm of each other."""
    gaps, exact = [], 0
    for frame in played.frames[name]:
        index, share = divmod(frame["t"] * 1000, 1)
        a, b = (pose["position"] for pose in from_the_feed[int(index):int(index) + 2])
        between = [x + (y - x) * share for x, y in zip(a, b)]
        gap = math.dist(frame["position"], between)
        # A straight line between two poses misses a cut or a sharp turn, so solve that instant.
        if gap * INCH > 0.001 and (exact := exact + 1) <= 40:
            [pose, *_] = solve(played.log, "--feed", "--axes", "source", "--from", frame["t"],
                               "--to", frame["t"] + 0.001)
            gap = math.dist(frame["position"], pose["position"])
        gaps.append(gap)
    check_gaps(f"{name} and the feed", gaps, limit=0.005)


@pytest.mark.parametrize("name", ["near", "far", "demo"])
def test_the_subject_is_in_the_snapshots(played, name):
    frames = played.frames[name]
    lost = sum(bool(frame["flags"] & LOST) for frame in frames)
    print(f"{name}: the subject is missing in {lost} of {len(frames)} frames")
    assert lost < 0.01 * len(frames)


@pytest.mark.parametrize("name", ["near", "far", "demo"])
def test_a_replay_runs_at_half_speed_and_a_freeze_stands_still(played, name):
    slow, freeze = (cue for cue in json_lines(camsync("log", played.log).stdout) if "rewind" in cue)
    shown = {"slow": 0, "frozen": 0, "live": 0}
    for frame in played.frames[name]:
        if not frame["flags"] & REWIND:
            kind, expected = "live", frame["live_ms"] / 1000
        elif frame["t"] < freeze["t"]:
            kind, expected = "slow", slow["rewind"] + (frame["t"] - slow["t"]) / 2
        else:
            kind, expected = "frozen", freeze["rewind"]
        assert frame["game_time"] == pytest.approx(expected, abs=0.002)
        shown[kind] += 1
    assert min(shown.values()) >= 10, shown


def test_the_server_publishes_the_roster_the_level_and_each_frag(played):
    assert all(bot in json.dumps(played.room["roster"]) for bot in BOTS[:PLAYERS])
    assert played.room["level"]
    cues = json_lines(camsync("log", played.log).stdout)
    kills = [line.split()[2] for line in played.said[0].splitlines() if line.startswith("Kill: ")]
    victims = [str(cue["players"][-1]) for cue in cues if cue.get("mark") == "frag"]
    # The server may be stopped before the last is stored.
    assert victims and victims == kills[:len(victims)] and len(kills) - len(victims) <= 1
    assert not [line for said in played.said for line in said.splitlines() if "camsync: " in line]
