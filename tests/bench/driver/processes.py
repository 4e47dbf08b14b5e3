"""Starts servers and load programs, and measures them from outside."""

import ctypes
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
RELEASE_1 = ROOT / "build-release1/out"
NODE = ROOT / "tests/bench/node"
CORES = sorted(os.sched_getaffinity(0))
# A server has the last core to itself, so that its load never takes turns with it.
SERVER_CORE = ["taskset", "-c", str(CORES[-1])]
LOAD_CORES = ["taskset", "-c", ",".join(map(str, CORES[:-1] or CORES))]
ENV = {name: value for name, value in os.environ.items() if not name.startswith("CAMSYNC")}

Command = Sequence[object]
Answer = dict[str, float]


class Failure(Exception):
    pass


class Process:
    """A program that is spoken to in lines. It is killed on leaving a `with` block."""

    def __init__(self, command: Command, **env: str) -> None:
        self.command = list(map(str, command))
        self.errors = tempfile.TemporaryFile("a+")
        self.child = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                      stderr=self.errors, text=True, env={**ENV, **env})

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.communicate()
        self.errors.close()

    def failure(self) -> Failure:
        self.errors.seek(0)
        return Failure(f"{' '.join(self.command)} stopped:\n{self.errors.read()[-2000:]}")

    def line(self) -> str:
        assert self.child.stdout
        if not (line := self.child.stdout.readline()):
            raise self.failure()
        return line

    def answer(self) -> Answer:
        return dict(json.loads(self.line()))

    def ask(self, command: str) -> Answer:
        print(command, file=self.child.stdin, flush=True)
        return self.answer()

    def cpu(self) -> float:
        """Seconds so far, user and system, of all its threads."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.child.pid, ctypes.byref(clock)):
            raise self.failure()
        return time.clock_gettime(clock.value)

    def memory(self, field: str = "VmRSS") -> int:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) * 1024

    def ip_bytes(self) -> int:
        """All that IP has carried in its network namespace, headers included."""
        lines = Path(f"/proc/{self.child.pid}/net/netstat").read_text().splitlines()
        names, counts = (line.split() for line in lines if line.startswith("IpExt:"))
        return int(counts[names.index("InOctets")])


def run(command: Command, **env: str) -> subprocess.CompletedProcess[str]:
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, env={**ENV, **env})
    if done.returncode:
        raise Failure(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
    return done


@contextmanager
def private_network() -> Iterator[Command]:
    """Gives the start of a command that runs in a new network namespace, with only loopback."""
    script = "PATH=$PATH:/sbin; ip link set lo up && echo up && exec cat"
    with Process(["unshare", "--map-root-user", "--net", "sh", "-c", script]) as holder:
        holder.line()
        yield ["nsenter", f"--target={holder.child.pid}", "--user", "--net",
               "--preserve-credentials"]
