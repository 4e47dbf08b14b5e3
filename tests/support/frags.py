"""Measures how many of a match's frags `camsync direct` has in the picture.

    python3 tests/support/frags.py [DIRECT OPTION]...

It solves the printed cue sheet with `camsync solve`, and judges the poses with geometry of its own.
"""

import json
import math
import sys
import tempfile
from pathlib import Path

from programs import SHARED, camsync, json_lines

FPS, ASPECT, FARTHEST = 20, 16 / 9, 25


def minus(a, b):
    return [a[0] - b[0], a[1] - b[1], a[2] - b[2]]


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def triangles_of(path):
    rows = [line.split() for line in path.read_text().splitlines()]
    points = [list(map(float, row[1:4])) for row in rows if row[:1] == ["v"]]
    faces = [[points[int(word) - 1] for word in row[1:]] for row in rows if row[:1] == ["f"]]
    return [(face[0], minus(b, face[0]), minus(c, face[0]))
            for face in faces for b, c in zip(face[1:], face[2:])]


def is_blocked(triangles, start, way):
    for corner, u, v in triangles:
        normal = cross(u, v)
        closing, gap = dot(normal, way), minus(corner, start)
        if closing and 0 < dot(normal, gap) / closing < 1:
            turn = cross(way, gap)
            a, b = -dot(turn, v) / closing, dot(turn, u) / closing
            if a >= 0 and b >= 0 and a + b <= 1:
                return True
    return False


def shows(pose, head, triangles):
    way = minus(head, pose["position"])
    half = dot(way, pose["forward"]) * math.tan(math.radians(pose["fov"] / 2))
    return (abs(dot(way, pose["up"])) < half
            and abs(dot(way, cross(pose["forward"], pose["up"]))) < half * ASPECT
            and math.hypot(*way) <= FARTHEST and not is_blocked(triangles, pose["position"], way))


def measure(stem, *options):
    """`stem` is a match's path without .obj, .track.jsonl or .events.jsonl."""
    track, events, level = (Path(f"{stem}.{end}") for end in ("track.jsonl", "events.jsonl", "obj"))
    world = ["--track", track, "--level", level]
    text = camsync("direct", *world, "--events", events, *options).stdout
    with tempfile.NamedTemporaryFile("w") as sheet:
        sheet.write(text)
        sheet.flush()
        poses = json_lines(camsync("solve", sheet.name, *world, "--fps", FPS).stdout)
    heads = {(round(sample["t"] * FPS), sample["player"]): sample.get("head")
             for sample in json_lines(track.read_text())}
    triangles = triangles_of(level)
    frags = [cue for cue in json_lines(events.read_text()) if cue.get("mark") == "frag"]
    missed = [frag["t"] for frag in frags for frame in [round(frag["t"] * FPS)]
              if not any(shows(poses[frame], heads[frame, player], triangles)
                         for player in frag["players"])]
    cuts = [cue["t"] for cue in json_lines(text) if "take" in cue]
    frames = [round(cut * FPS) for cut in cuts[1:]]
    jumps = [frame for frame in frames if frame < len(poses)
             and dot(poses[frame - 1]["forward"], poses[frame]["forward"]) > math.cos(math.pi / 6)
             and math.dist(poses[frame - 1]["position"], poses[frame]["position"]) < 1.5]
    return {"frags": len(frags), "seen": len(frags) - len(missed), "missed": missed,
            "cuts": len(cuts), "shortest": round(min(b - a for a, b in zip(cuts, cuts[1:])), 3),
            "jump_cuts": len(jumps)}


if __name__ == "__main__":
    for path in sorted(SHARED.glob("matches/*.obj")):
        print(path.stem, json.dumps(measure(path.with_suffix(""), *sys.argv[1:])))
