"""Programs that a test leaves running, or expects not to start."""

import contextlib
import json
import subprocess
import time
from pathlib import Path

from programs import BUILD, ENV


def camsyncd(*flags, status, env=None, **options):
    """Runs a daemon that ends by itself."""
    done = subprocess.run([BUILD / "bin/camsyncd", *map(str, flags)], capture_output=True,
                          text=True, timeout=60, env={**ENV, **(env or {})}, **options)
    assert done.returncode == status, f"exit {done.returncode}: {done.stderr}"
    return done


@contextlib.contextmanager
def running(daemon, *arguments):
    command = [BUILD / "bin/camsync", *map(str, arguments), "--server", daemon.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          env=ENV) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


@contextlib.contextmanager
def watching(daemon, *flags):
    """A viewer that has joined a room of one camera. Gives a function that reads its next cue."""
    with running(daemon, "watch", "--for", 60, *flags) as process:
        def next_cue():
            while (cue := json.loads(process.stdout.readline())).get("snapshot"):
                pass
            return cue

        assert process.stdout.readline(), process.stderr.read()
        yield next_cue


def sleeps_for_a_second(daemon):
    """Whether its loop is asleep, and is never put on a core meanwhile."""
    def activity():
        status = Path(f"/proc/{daemon.process.pid}/status").read_text().splitlines()
        return [line for line in status if "ctxt_switches" in line or line.startswith("State")]

    before = activity()
    time.sleep(1)
    return "sleeping" in before[0] and activity() == before


def write_sheet(path, count):
    """A cue sheet whose change number n sets the height of `main` to n millimetres."""
    path.write_text("".join(json.dumps({"t": 0, "camera": "main", "set": {"height": n / 1000}})
                            + "\n" for n in range(1, count + 1)))
    return path
