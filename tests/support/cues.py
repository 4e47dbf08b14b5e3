"""Cue sheets, tracks and poses, for tests of the camsync command."""

import json
import math
import subprocess
from contextlib import contextmanager

from programs import BUILD, ENV, camsync, json_lines

STILL = {"t": 0, "player": 1, "head": [0, 1.6, 0]}


def write_lines(path, *objects):
    path.write_text("".join(json.dumps(each) + "\n" for each in objects))
    return path


def cue(t, camera="main", **values):
    """A set; `blend`, `ease` and `turns` go beside the values."""
    how = {key: values.pop(key) for key in ("blend", "ease", "turns") if key in values}
    return {"t": t, "camera": camera, "set": values, **how}


def solve(*arguments, **options):
    return json_lines(camsync("solve", *arguments, **options).stdout)


def yaw_of(pose):
    """In world mode, where the camera stands at the angle -yaw round its pivot."""
    x, _, z = (a - b for a, b in zip(pose["position"], pose["pivot"]))
    return -math.degrees(math.atan2(x, z))


def widest_gap(poses, others):
    assert len(poses) == len(others) > 0
    return max(math.dist(a["position"], b["position"]) for a, b in zip(poses, others))


@contextmanager
def running(*arguments, **options):
    """A camsync that is left to run, and killed if the test has not ended it."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    with subprocess.Popen([BUILD / "bin/camsync", *map(str, arguments)], text=True, env=ENV,
                          **options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, wanted):
    """The JSON lines that it prints, up to the first for which wanted(line) holds."""
    lines = []
    while not (lines and wanted(lines[-1])):
        line = process.stdout.readline()
        assert line, f"it ended early: {process.stderr.read()}"
        lines.append(json.loads(line))
    return lines
