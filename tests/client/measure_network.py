"""Prints how well the clock and delivery hold over real sockets. It asserts nothing about time.

The true room clock comes from a game that bypasses the relay: all share one monotonic clock.
"""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))

from games import Game  # noqa: E402
from programs import BUILD, Daemon, wait_for  # noqa: E402
from relay import Relay  # noqa: E402

VIEWERS = 4


def clock_offsets(game):
    """Readings during which the game was not interrupted."""
    return [status["room_time"] - status["now"] for status in game.lines["status"]
            if status["live"] and status["took"] < 1e-4]


def watch(rate, seconds, **path):
    """Gives the clock's true offset, the viewers, and when the measuring began."""
    with contextlib.ExitStack() as stack:
        daemon = Daemon(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.callback(daemon.finish)
        relay = stack.enter_context(Relay(daemon, 0.05, **path))
        writer = stack.enter_context(Game(daemon.address, "main", rate))
        viewers = [stack.enter_context(Game(relay.address, f"viewer{n}")) for n in range(VIEWERS)]
        wait_for(lambda: all(each.status["live"] and (each.status["loss"] or not relay.loss)
                             for each in viewers), "the viewers to join and see loss", 120)
        start = time.monotonic()
        time.sleep(seconds)
    return statistics.median(clock_offsets(writer)), viewers, start


def measure_clock(seconds):
    truth, viewers, _ = watch(1, seconds, jitter=0.01)
    worst = max(abs(offset - truth) for each in viewers for offset in clock_offsets(each))
    print(f"50 +- 10 ms each way: {VIEWERS} viewers within {worst * 1000:.1f} ms of the room clock")


def measure_delivery(rate, seconds):
    truth, viewers, start = watch(rate, seconds, loss=0.1)
    ages = sorted(record["now"] + truth - record["commit"] for each in viewers
                  for record in each.lines["record"] if record["commit"] - truth > start)
    within = sum(age <= 0.15 for age in ages) / len(ages)
    print(f"10% loss, {rate} changes a second: {within:.2%} of {len(ages)} arrive within 150 ms; "
          f"p99 {ages[len(ages) * 99 // 100] * 1000:.0f} ms, worst {ages[-1] * 1000:.0f} ms")


def measure_new_ports(viewers, outage):
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(folder)
        try:
            back, seconds = subprocess.check_output(
                [BUILD / "tests/net_rebinder", daemon.address, str(viewers), str(outage)]).split()
        finally:
            daemon.finish()
    print(f"{viewers} viewers change port after an outage of {outage} s: {int(back)} are back in "
          f"{float(seconds)} s")


if __name__ == "__main__":
    measure_clock(60)
    measure_delivery(30, 30)
    measure_delivery(3, 60)
    measure_new_ports(4000, 0)
    measure_new_ports(4000, 6)
