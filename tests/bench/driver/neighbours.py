"""The row about a busy room: how much longer a change in another room waits."""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from contenders import Session, key, server_command
from processes import BUILD, LOAD_CORES, RELEASE_1, SERVER_CORE, Command, Failure, Process, run
from released import builds
from results import Line, Plan, Results

RATE = 100  # changes a second in the quiet room, so that no stall over 10 ms goes unseen
# The load shares a core with the quiet room's clients, and must not hold them up.
BEHIND = [*LOAD_CORES, "chrt", "--idle", "0"]


@dataclass
class Daemon:
    process: Process
    port: int
    http_port: int
    token: str

    def load(self, kind: str, what: str, count: int) -> Process:
        command: Command = (
            [sys.executable, Path(__file__).with_name("fetcher.py"), self.http_port, what, count]
            if kind == "http" else [BUILD / "bench/bench_busy", self.port, what, count])
        return Process([*BEHIND, *command], BENCH_KEY=key(), TOKEN=self.token)


def fill_room(plan: Plan, daemon: Daemon) -> None:
    """To its limits: 256 cameras, 64 rails of 256 points, and 1,024 such rails scheduled."""
    points = [[1000 * i, i * 37 % 101, -999 * i] for i in range(256)]
    cues: list[object] = [{"camera": f"camera{i}", "set": {"group": list(range(32))}}
                          for i in range(plan.size(256, 8))]
    cues += [{"rail": f"rail{i}", "points": points} for i in range(plan.size(64, 2))]
    cues += [{"in": 600, "rail": "rail0", "points": points}] * plan.size(1024, 8)
    for cue in cues:
        with closing(HTTPConnection("127.0.0.1", daemon.http_port)) as connection:
            connection.request("POST", "/api/rooms/busy/cues", json.dumps(cue), {
                "Authorization": f"Bearer {daemon.token}", "Content-Type": "application/json"})
            if (response := connection.getresponse()).status != 200:
                raise Failure(f"the daemon refused a cue: {response.read().decode()}")


@contextmanager
def serving(build: Path, logged: int) -> Iterator[Daemon]:
    """The room "busy" starts with that many changes in its log."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = server_command("camsync", folder)[1:]
        if logged:
            (folder / "data").mkdir()
            run([BUILD / "bench/bench_log", "write", folder / "data/busy.camlog", logged])
        token = run([BUILD / "bin/camsync", "token", "--key", folder / "key", "--room", "busy",
                     "--role", "director"]).stdout.strip()
        with Process([*SERVER_CORE, build / "bin/camsyncd", *flags,
                      "--http", "127.0.0.1:0"]) as process:
            http_port, port = (int(re.findall(r":(\d+)", process.line())[0]) for _ in range(2))
            yield Daemon(process, port, http_port, token)


def extra_wait(plan: Plan, build: Path, kind: str, what: str, count: int) -> float:
    """In ms: the 99th percentile of a change's latency with the load, less that without."""
    with (serving(build, plan.size(100_000, 2000) if what.endswith("cues") else 0) as daemon,
          Process([*LOAD_CORES, BUILD / "bench/bench_crowd", "camsync", daemon.port, 2, 1, 1],
                  BENCH_KEY=key()) as crowd):
        if what == "stalled" or what.endswith("busy"):
            fill_room(plan, daemon)
        crowd.answer()
        quiet = Session(daemon.process, crowd, 2, 0)
        quiet.join()
        before = quiet.play(plan.size(2, 1) / 2, RATE)
        with daemon.load(kind, what, count) as load:
            load.answer()
            during = quiet.play(plan.size(4, 1), RATE)
            if load.child.poll() is not None or kind == "http" and not load.ask("")["served"]:
                raise load.failure()
        if during.delivered != during.expected and build != RELEASE_1:
            raise Failure(f"the quiet room got {during.delivered} of {during.expected} changes")
        return max(during.p99 - before.p99, 0) * 1e3


def busy_room(plan: Plan, results: Results) -> None:
    """the delay that a busy room causes in another"""
    loads = [("joins among {:,} consoles", "udp", "consoles", plan.size(2000, 20)),
             ("{} downloads of a cue sheet", "http", "/api/rooms/busy/cues", plan.size(100, 3)),
             ("{} pollers of a full room", "http", "/api/rooms/busy", plan.size(5, 2)),
             ("{} stalled joiners of a full room", "udp", "stalled", plan.size(300, 10))]
    compared = {"camsync": BUILD} if plan.quick else builds(results)
    for title, kind, what, count in loads:
        measure = results.measure(f"Another room's extra wait: {title.format(count)}", "ms")
        for system, build in [*compared.items()] * plan.rounds:
            measure.add(system, extra_wait(plan, build, kind, what, count))
        results.lines.append(Line(measure, "release 1" if len(compared) > 1 else None, under=10))
