"""Runs a match of OpenArena between bots, with camsync as the spectators' camera, on loopback."""

import argparse
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from match import BOTS, Engine, Failure, Match, stop

BUILD = Path(__file__).resolve().parents[3] / "build"
WINDOW, VIRTUAL_WINDOW = (960, 540), (384, 216)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run demo --game", description=__doc__)
    parser.add_argument("--map", default="oa_dm4", help="default: oa_dm4")
    parser.add_argument("--bots", type=int, default=6, choices=range(1, len(BOTS) + 1),
                        metavar="N", help=f"1 to {len(BOTS)}; default: 6")
    parser.add_argument("--spectators", type=int, default=2, choices=range(5), metavar="N",
                        help="0 to 4; default: 2")
    parser.add_argument("--for", type=float, default=math.inf, dest="seconds", metavar="S",
                        help="stop after S seconds; default: at Ctrl-C")
    options = parser.parse_args()
    if not re.fullmatch(r"[\w-]+", options.map, re.ASCII):
        parser.error(f"{options.map!r} is not a map's name, such as oa_dm3")
    return options


def start(match: Match, program: str, *arguments: str | Path) -> "subprocess.Popen[str]":
    env = {name: value for name, value in os.environ.items() if not name.startswith("CAMSYNC")}
    with (match.folder / f"{program}.txt").open("w") as log:
        process = subprocess.Popen(
            [BUILD / "bin" / program, *arguments], text=True, env=env, stderr=log,
            stdout=subprocess.PIPE if program == "camsyncd" else log, start_new_session=True)
    match.callback(stop, process)
    return process


def start_daemon(match: Match) -> tuple[str, str]:
    """Returns the console's URL, and the address for games."""
    daemon = start(match, "camsyncd", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0",
                   "--data", match.folder / "data")
    assert daemon.stdout
    console = ""
    for line in daemon.stdout:
        if line.startswith("listening on "):
            return console, line.split()[-1]
        console = next(iter(re.findall(r"http://\S+", line)), console)
    raise Failure(f"camsyncd did not start: {(match.folder / 'camsyncd.txt').read_text()}")


def start_spectators(match: Match, count: int, server: Engine, daemon: str) -> list[Engine]:
    size, rates = WINDOW, [60, 30]
    if count and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        print("There is no display, so the spectators draw on a virtual screen.")
        size, rates = VIRTUAL_WINDOW, [15, 10]
        match.use_virtual_screen(*size)
    return [match.spectate(f"spectator{n + 1}", size, f"127.0.0.1:{server.port}",
                           {"camsync_server": daemon, "com_maxfps": rates[n % 2]})
            for n in range(count)]


def run(match: Match, options: argparse.Namespace) -> None:
    console, daemon = start_daemon(match)
    server = match.serve(daemon, options.map, options.bots)
    director = start(match, "camsync", "direct", "--replays", "--server", daemon)
    for spectator in start_spectators(match, options.spectators, server, daemon):
        spectator.wait_until(lambda: "CL_InitCGame" in spectator.said(), "join the match")
    print(f"{options.bots} bots are playing {options.map}. camsync directs while you do not.\n\n"
          f"  The console:        {console}\n"
          f"  An instant replay:  {BUILD}/bin/camsync rewind --from -5 --speed 0.5 --for 4 "
          f"--server {daemon}\n"
          f"  The logs, for now:  {match.folder}\n\nCtrl-C stops it all.", flush=True)
    end = time.monotonic() + options.seconds
    server.wait_until(lambda: time.monotonic() > end or director.poll() is not None,
                      "keep running", math.inf)
    if director.poll():
        raise Failure(f"camsync direct stopped: {(match.folder / 'camsync.txt').read_text()}")


def main() -> int:
    options = parse()
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.default_int_handler)
    try:
        with (tempfile.TemporaryDirectory(prefix="camsync-game-") as folder,
              Match(Path(folder), BUILD / "openarena") as match):
            run(match, options)
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        pass
    return 0


if __name__ == "__main__":
    sys.exit(main())
