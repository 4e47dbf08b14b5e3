"""A watch that falls so far behind that the daemon sends it a new snapshot."""

import signal

import pytest

from cues import STILL, cue, read_until, running, solve, widest_gap, write_lines
from programs import wait_for

pytestmark = pytest.mark.slow


def test_its_output_still_solves_to_the_shots_of_the_room(daemon, tmp_path):
    for command in ["set main target=1 spin=10", "set old", "set main fov=20 --in 100",
                    "set main pitch=40 --in 110"]:
        daemon.run(*command.split())
    # The first is more than the daemon sends unacknowledged, and only the second is far behind.
    floods = [write_lines(tmp_path / str(count), *(cue(0, height=k / 1e4) for k in range(count)))
              for count in (2500, 8000)]
    with running("watch", "--server", daemon.address, "--for", 100) as watch:
        lines = read_until(watch, lambda line: line.get("set") == {"pitch": 40})
        watch.send_signal(signal.SIGSTOP)
        daemon.run("replay", floods[0], "--speed", "max")
        daemon.run("cancel", 3)
        daemon.run("remove", "old")
        daemon.run("replay", floods[1], "--speed", "max")
        stopped = daemon.get()["time"]
        wait_for(lambda: daemon.get()["time"] > stopped + 6, "the watch to be far behind")
        watch.send_signal(signal.SIGCONT)
        lines += read_until(watch, lambda line: line.get("remove") == "old")
        assert lines[-1].get("snapshot") and "missed revisions" in watch.stderr.readline()
        daemon.run("mark", "caught up")
        lines += read_until(watch, lambda line: line.get("mark") == "caught up")
    view = "--from", stopped, "--to", 120, "--fps", 1, "--track", write_lines(tmp_path / "t", STILL)
    poses = solve(daemon.data / "default.camlog", *view)
    watched = solve(write_lines(tmp_path / "watched", *lines), *view)
    assert widest_gap(watched, poses) < 1e-4 and watched[-1]["fov"] == 60
