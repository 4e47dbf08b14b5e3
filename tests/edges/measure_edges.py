"""Measures an origin and three edges on loopback, for docs/deployment.md."""

import ctypes
import json
import os
import resource
import selectors
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from audience import Site, wait_until_level
from cues import cue, write_lines
from programs import BUILD
from running import running
from web import metrics, post

RATE, SECONDS, EDGES, CROWD = 30, 10, 3, 500
CHANGES = RATE * SECONDS


class Config(ctypes.Structure):
    """camsync_config, of which only the server and the room are given."""
    _fields_ = [("size", ctypes.c_uint32), ("flags", ctypes.c_uint32), ("server", ctypes.c_char_p),
                ("room", ctypes.c_char_p), ("rest", ctypes.c_uint64 * 7)]


class Crowd:
    """Viewers in this process."""

    def __init__(self):
        self.library = ctypes.CDLL(BUILD / "lib/libcamsync.so")
        self.clients, self.updated = [], time.monotonic()

    def add(self, daemon, room="default"):
        config = Config(size=ctypes.sizeof(Config), server=daemon.address.encode(),
                        room=room.encode())
        self.clients.append(ctypes.c_void_p())
        assert self.library.camsync_open(ctypes.byref(config), ctypes.byref(self.clients[-1])) == 0

    def frame(self):
        before, self.updated = self.updated, time.monotonic()
        for client in self.clients:
            self.library.camsync_update(client, ctypes.c_double(self.updated - before))
        time.sleep(max(0, self.updated + 1 / RATE - time.monotonic()))

    def settle(self):
        end = time.monotonic() + 3
        while time.monotonic() < end:
            self.frame()

    def watch(self, origin, sheet):
        with running(origin, "replay", sheet) as replay:
            while replay.poll() is None:
                self.frame()
            assert replay.returncode == 0


def cpu_seconds(program):
    threads = Path(f"/proc/{program.process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def private_megabytes(program):
    lines = Path(f"/proc/{program.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon")) / 1000


def hops(daemons, sheet):
    """For each change and edge, how much later it reached a viewer there than at the origin."""
    arrivals = [{} for _ in daemons]
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        for daemon, times in zip(daemons, arrivals):
            watch = stack.enter_context(running(daemon, "watch"))
            os.read(watch.stdout.fileno(), 1 << 16)
            selector.register(watch.stdout, selectors.EVENT_READ, times)
        stack.enter_context(running(daemons[0], "replay", sheet))
        while min(map(len, arrivals)) < CHANGES:
            ready, now = selector.select(30), time.monotonic()
            assert ready, "the changes stopped coming"
            for key, _ in ready:
                for line in os.read(key.fd, 1 << 16).splitlines():
                    key.data[json.loads(line)["rev"]] = now
    return sorted(times[rev] - arrivals[0][rev] for times in arrivals[1:] for rev in times)


def print_work(site, origin, edges, crowd, each, sheet):
    while len(crowd.clients) < each * EDGES:
        for edge in edges:
            crowd.add(edge)
    crowd.settle()
    programs = origin, site.nats, edges[0]
    counts, cpu = metrics(origin), list(map(cpu_seconds, programs))
    crowd.watch(origin, sheet)
    spent = [(cpu_seconds(program) - before) * 1e6 / CHANGES
             for program, before in zip(programs, cpu)]
    grown = {name: value - counts[name] for name, value in metrics(origin).items()}
    viewers = sum(metrics(edge)["camsync_viewers"] for edge in edges)
    assert viewers == each * EDGES
    print(f"| {viewers:.0f} | {grown['camsync_nats_messages_total']:.0f} "
          f"| {grown['camsync_nats_probes_total']:.0f} | "
          + " | ".join(f"{us:.0f} µs" for us in spent)
          + f" | {private_megabytes(edges[0]):.1f} MB |")


def print_idle(folder):
    """An edge's CPU with a viewer in each of many rooms, none of which changes."""
    print("| rooms | an idle edge's CPU |\n|---|---|")
    with Site(folder, "-js") as site:
        origin, edge, crowd = site.origin(), site.edge(), Crowd()
        for rooms in 100, 500, 1000:
            for n in range(len(crowd.clients), rooms):
                post(origin, {"camera": "main", "set": {}}, room=f"room {n}")
                crowd.add(edge, f"room {n}")
                if n % 10 == 0:
                    crowd.frame()
            for _ in range(3):
                crowd.settle()
            assert metrics(edge)["camsync_viewers"] == rooms
            began, before = time.monotonic(), cpu_seconds(edge)
            for _ in range(2):
                crowd.settle()
            print(f"| {rooms} | {(cpu_seconds(edge) - before) / (time.monotonic() - began):.1%} |")


def measure_changes(folder):
    sheet = write_lines(folder / "drag", *(cue(n / RATE, yaw=n / 3, blend=1 / RATE, ease="linear")
                                           for n in range(CHANGES)))
    with Site(folder, "-js") as site:
        origin, edges, crowd = site.origin(), [site.edge() for _ in range(EDGES)], Crowd()
        origin.run("set", "main")
        wait_until_level(origin)
        added = hops([origin, *edges], sheet)
        print(f"{CHANGES} changes at {RATE} a second, {EDGES} edges, {os.cpu_count()} cores, "
              f"load {os.getloadavg()[0]:.1f}\n"
              f"The hop adds {statistics.median(added) * 1000:.2f} ms at the median, and "
              f"{added[len(added) * 99 // 100] * 1000:.2f} ms at the 99th percentile.\n\n"
              "| edges' viewers | origin's messages | origin's probes | origin's CPU a change "
              "| NATS's | an edge's | an edge's memory |\n"
              + "|---" * 7 + "|")
        for each in 1, CROWD:
            print_work(site, origin, edges, crowd, each, sheet)


if __name__ == "__main__":
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    for measure in [print_idle] if sys.argv[1:] == ["idle"] else [measure_changes, print_idle]:
        with tempfile.TemporaryDirectory() as temporary:
            measure(Path(temporary))
