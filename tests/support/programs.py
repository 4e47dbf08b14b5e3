"""Runs the built programs."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
BUILD = Path(os.environ.get("CAMSYNC_BUILD", ROOT / "build"))
ENV = {name: value for name, value in os.environ.items() if not name.startswith("CAMSYNC")}


def wait_for(condition, what, seconds=20):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.01)
    return value


@contextlib.contextmanager
def frozen(process):
    """The process is suspended for as long as the `with` lasts."""
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def camsync(*arguments, status=0, env=None, **options):
    done = subprocess.run([BUILD / "bin/camsync", *map(str, arguments)], capture_output=True,
                          text=True, timeout=120, env={**ENV, **(env or {})}, **options)
    assert done.returncode == status, f"exit {done.returncode}: {done.stderr}"
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class Daemon:
    """A camsyncd on loopback. `ready` has the lines that it printed on starting."""

    def __init__(self, data, *flags, listen="127.0.0.1:0", env=None, **options):
        self.data, self.flags, self.address = Path(data), list(map(str, flags)), listen
        self.options = {"env": {**ENV, **(env or {})}, **options}
        self.stderr = tempfile.NamedTemporaryFile("a")
        self.start()

    def start(self):
        """Starts it, on the port that it had before."""
        self.process = subprocess.Popen(
            [BUILD / "bin/camsyncd", "--listen", self.address, "--data", self.data, *self.flags],
            stdout=subprocess.PIPE, stderr=self.stderr, text=True, **self.options)
        self.ready = []
        while not (self.ready and self.ready[-1].startswith("listening on ")):
            line = self.process.stdout.readline()
            assert line, f"camsyncd did not start: {self.diagnostics()}"
            self.ready.append(line.strip())
        self.address = self.ready[-1].split()[-1]

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def finish(self):
        if not self.process.stdout.closed:
            assert self.stop() == 0, self.diagnostics()

    def diagnostics(self):
        return Path(self.stderr.name).read_text()

    def run(self, *arguments, **options):
        return camsync(*arguments, "--server", self.address, **options)

    def get(self, *arguments):
        return json.loads(self.run("get", *arguments).stdout)
