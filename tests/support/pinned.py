"""The reference poses of tests/release1/show.jsonl, through the C API and through `camsync solve`.

After a deliberate correction, `python3 tests/support/pinned.py ROUTE CAMERA...` renews those
cameras from the present build. Commit that by itself, and say why the poses changed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from cues import solve
from programs import BUILD, ROOT, json_lines

FOLDER = ROOT / "tests/release1"
SHOW, LOG = FOLDER / "show.jsonl", FOLDER / "show.camlog"
GAME = BUILD / "tests/pinned_show"
CAMERAS = ["program", *dict.fromkeys(
    cue["camera"] for cue in json_lines(SHOW.read_text()) if "camera" in cue)]
EVERY = 23  # frames, so that the poses fall on no period of the show
TOLERANCE = 2e-5  # metres, degrees of FOV, and parts of a unit vector


def parse(text):
    """By camera, rows of: frame, position, forward, FOV and flags."""
    poses = {}
    for camera, *numbers in map(str.split, text.splitlines()):
        poses.setdefault(camera, []).append(list(map(json.loads, numbers)))
    return poses


def reference(route):
    return parse((FOLDER / f"poses-{route}.txt").read_text())


def from_api(game=GAME, env=None):
    return parse(subprocess.check_output([game, LOG], text=True, env=env))


def write_track(folder):
    (folder / "track.jsonl").write_bytes(subprocess.check_output([GAME]))
    return folder / "track.jsonl"


def from_solve(camera, track):
    chosen = [] if camera == "program" else ["--camera", camera]
    poses = solve(LOG, "--track", track, "--to", 12, *chosen)
    return [[frame, *pose["position"], *pose["forward"], pose["fov"],
             2 * pose["lost"] + 4 * pose["visible"]]
            for frame, pose in enumerate(poses) if frame % EVERY == 0]


def differences(rows, expected):
    return [f"frame {want[0]}: {row[1:]} is not {want[1:]}"
            for row, want in zip(rows, expected, strict=True)
            if not all(abs(a - b) <= TOLERANCE for a, b in zip(row, want, strict=True))]


def renew(route, *cameras):
    poses = reference(route)
    with tempfile.TemporaryDirectory() as folder:
        track = write_track(Path(folder))
        for camera in cameras:
            poses[camera] = from_api()[camera] if route == "api" else from_solve(camera, track)
    (FOLDER / f"poses-{route}.txt").write_text("".join(
        f"{camera} {frame} {' '.join(f'{n:.6f}' for n in numbers)} {flags}\n"
        for camera in CAMERAS for frame, *numbers, flags in poses[camera]))


if __name__ == "__main__":
    renew(*sys.argv[1:])
