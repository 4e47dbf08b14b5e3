"""Runs builds of tests/support/src/match.c."""

import json
import math
import subprocess
from collections import namedtuple

from cues import cue
from programs import BUILD, ENV

Frame = namedtuple("Frame", "time flags fov position forward")
LOST = 2

# Within 10 s, every mode and most of the solver.
SHOW = [
    {"t": 0, "rail": "track", "points": [[0, 1, 0], [4, 1, 0], [6, 2, 3], [20, 9, 20]]},
    cue(0, target=1, fallback=2, look_ahead=0.2, fit="move"),
    cue(1.5, bone="hips", yaw=170, pitch=50, blend=1, turns=1),
    cue(3, mode="chase", fit="none", shake=2, avoid=0.3, blend=0.5),
    cue(4, mode="rail", rail="track", rail_speed=3, fit="zoom", blend=1),
    cue(0, "wide", group=[1, 2], fit="move", spin=20, crane_period=3),
    {"t": 6, "take": "wide", "blend": 1},
    cue(8, "wide", mode="turret", anchor=[3, 30, -4], fit="zoom", blend=1),
]


def show_log(folder):
    sheet = "".join(json.dumps(each) + "\n" for each in SHOW)
    path = folder / "show.camlog"
    path.write_bytes(subprocess.check_output([BUILD / "tests/game_make_log", sheet]))
    return path


def play(*command, env=None):
    """Gives its frames, and what it said on standard error."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120,
                          env={**ENV, **(env or {})})
    assert done.returncode == 0, done.stderr
    rows = [[int(word) for word in line.split()] for line in done.stdout.splitlines()]
    return [Frame(time / 1e6, flags, fov / 1e6, [n / 1e6 for n in rest[:3]],
                  [n / 1e6 for n in rest[3:]]) for time, flags, fov, *rest in rows], done.stderr


def sees_the_room(daemon, *game, env=None):
    """Checks that a game shows a camera that it can only know of from the daemon."""
    daemon.run("set", "main", "anchor=1,2,3", "distance=4", "pitch=0", "fov=33")
    frames, said = play(*game, "server", daemon.address, 0, 30, env=env)
    assert frames[-1].fov == 33 and math.dist(frames[-1].position, [1, 2, 7]) < 1e-5
    return said
