"""Release 1 passes over the records and parameters that came after it."""

import json
import select
import subprocess

from programs import json_lines
from released import build_release1
from web import HTTP, post

LATER = [
    {"clock": 80.25, "rate": 1},
    {"mark": "frag", "players": [4, 2]},
    {"rewind": "frag", "before": 3, "speed": 0.5},
    {"level": None},
    {"rail": "move", "points": [[0, 1, 0], [4, 1, 0]], "keys": [{"time": 0}, {"time": 2}]},
    {"camera": "main", "set": {"fov": 33, "mode": "eye", "weights": [2, 1], "roll": 9},
     "blend": 600},
    {"live": True, "in": 600},
]


def test_a_release_1_viewer_skips_them_live_in_a_snapshot_and_in_a_log(start_daemon):
    daemon, command = start_daemon(*HTTP), build_release1() / "bin/camsync"

    def old(*arguments):
        return subprocess.run([command, *arguments], check=True, capture_output=True, text=True,
                              timeout=30).stdout

    post(daemon, {"camera": "main", "set": {"fov": 50}})
    with subprocess.Popen([command, "watch", "--server", daemon.address], bufsize=0,
                          stdout=subprocess.PIPE) as watcher:
        def next_cue():
            assert select.select([watcher.stdout], [], [], 20)[0]
            return json.loads(watcher.stdout.readline())
        try:
            while "take" not in next_cue():
                pass
            for cue in LATER:
                post(daemon, cue)
            live = [next_cue() for _ in range(3)]
        finally:
            watcher.kill()
    assert [cue["rev"] for cue in live] == [3, 6, 7]
    assert (live[0]["mark"], live[2]["set"]) == ("frag", {"fov": 33})
    assert json_lines(old("log", daemon.data / "default.camlog"))[1:] == live

    joined = json.loads(old("get", "--server", daemon.address))
    assert (joined["rev"], joined["cameras"]["main"]["fov"]) == (8, 33)
    assert joined["rails"]["move"]["points"] == [[0, 1, 0], [4, 1, 0]]
