"""camsync, its peers and the baselines: a server of each, and a crowd of its viewers."""

import json
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from processes import BUILD, LOAD_CORES, NODE, SERVER_CORE, Answer, Command, Process, run

NAMES = {"camsync": "camsync", "nats": "NATS core", "nats-kv": "NATS key-value",
         "colyseus": "Colyseus", "floor": "sendto loop", "stream": "streaming",
         "controls": "camera-controls"}
PEERS = ["nats", "nats-kv", "colyseus"]
NATS_SERVER = shutil.which("nats-server") or "/usr/sbin/nats-server"


@cache
def key() -> str:
    return run([BUILD / "bin/camsync", "keygen"]).stdout


def server_command(system: str, folder: Path) -> Command:
    if system == "camsync":
        (folder / "key").touch(0o600)
        (folder / "key").write_text(key())
        return [BUILD / "bin/camsyncd", "--listen", "127.0.0.1:0", "--data", folder / "data",
                "--key", folder / "key"]
    if system == "colyseus":
        return ["env", "NODE_ENV=production", "node", NODE / "server.js"]
    if system in ("nats", "nats-kv"):
        store = ["--jetstream", "--store_dir", str(folder)] if system == "nats-kv" else []
        return [NATS_SERVER, "-a", "127.0.0.1", "-p", "-1", "--ports_file_dir", folder, *store]
    return [BUILD / "bench/bench_baseline", system]


def port_of(system: str, process: Process, folder: Path) -> int:
    if not system.startswith("nats"):
        return int(process.line().rsplit(":")[-1])
    while process.child.poll() is None:
        for file in folder.glob("*.ports"):
            if text := file.read_text():
                return int(json.loads(text)["nats"][0].rsplit(":")[-1])
        time.sleep(0.02)
    raise process.failure()


@contextmanager
def serving(system: str, network: Command = ()) -> Iterator[tuple[Process, int]]:
    with (tempfile.TemporaryDirectory() as folder,
          Process([*network, *SERVER_CORE, *server_command(system, Path(folder))]) as process):
        yield process, port_of(system, process, Path(folder))


@dataclass
class Play:
    seconds: float
    cpu: float  # the server's
    load_cpu: float
    expected: int
    delivered: int
    p50: float
    p99: float


@dataclass
class Session:
    server: Process
    crowd: Process
    viewers: int
    idle_memory: int

    def join(self) -> Answer:
        return self.crowd.ask("join")

    def play(self, seconds: float, rate: float) -> Play:
        changes = max(round(seconds * rate), 1)
        start, cpu, load_cpu = time.monotonic(), self.server.cpu(), self.crowd.cpu()
        answer = self.crowd.ask(f"play {changes} {rate}")
        return Play(time.monotonic() - start, self.server.cpu() - cpu, self.crowd.cpu() - load_cpu,
                    changes * self.viewers, int(answer["delivered"]), answer["p50"], answer["p99"])

    def added_memory(self) -> int:
        return self.server.memory() - self.idle_memory


@contextmanager
def session(system: str, viewers: int, rooms: int = 1, cameras: int = 1,
            network: Command = ()) -> Iterator[Session]:
    """A new server with its rooms made, and a crowd that has yet to join."""
    program: Command = (["node", NODE / "crowd.js"] if system == "colyseus"
                        else [BUILD / "bench/bench_crowd", system])
    with serving(system, network) as (server, port):
        idle_memory = server.memory()
        with Process([*network, *LOAD_CORES, *program, port, viewers, rooms, cameras],
                     BENCH_KEY=key()) as crowd:
            crowd.answer()
            yield Session(server, crowd, viewers, idle_memory)
