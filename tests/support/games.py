"""Runs tests/support/src/net_game.c, and checks what such games saw against the daemon's log."""

import contextlib
import json
import random
import signal
import subprocess
import threading
import time

from programs import BUILD, ENV, camsync, json_lines, wait_for
from relay import Relay

CONNECTED, DISCONNECTED, SNAPSHOT, STORED, REFUSED = range(1, 6)


class Game:
    def __init__(self, server, name, rate=0, token=None):
        self.name, self.lines = name, {"event": [], "record": [], "status": []}
        self.process = subprocess.Popen(
            [BUILD / "tests/net_game", server, name, str(rate), *([token] if token else [])],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=ENV)
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.reader.join()
        self.process.stdout.close()
        assert self.process.wait() == 0

    def read(self):
        for line in map(json.loads, self.process.stdout):
            self.lines[line["is"]].append(line)

    def tell(self, order):
        self.process.stdin.write(order)
        self.process.stdin.flush()

    @property
    def status(self):
        return wait_for(lambda: self.lines["status"], "a first frame")[-1]

    def events(self, kind):
        return [event for event in self.lines["event"] if event["type"] == kind]

    def wait_until_live(self):
        wait_for(lambda: self.status["live"], f"{self.name} to join", 60)
        return self

    def finish_writing(self):
        self.tell("q")
        told = time.monotonic()
        wait_for(lambda: self.status["now"] > told + 0.5 and not self.status["unsent"],
                 f"the changes of {self.name} to be stored", 120)


def check_against_log(daemon, writers, viewers):
    """Each change is in the log once, in order, as acknowledged; and all show the last."""
    for writer in writers:
        writer.finish_writing()
    log = json_lines(camsync("log", daemon.data / "default.camlog").stdout)
    assert [cue["rev"] for cue in log] == list(range(1, len(log) + 1))
    for writer in writers:
        logged = [(round(cue["set"]["height"] * 1000), cue["rev"])
                  for cue in log if cue["camera"] == writer.name]
        assert [number for number, _ in logged] == list(range(1, writer.status["written"] + 1))
        assert not writer.events(REFUSED)
        acknowledged = {(event["ticket"], event["rev"]) for event in writer.events(STORED)}
        assert acknowledged == set(logged)
    last = {writer.name: writer.status["written"] / 1000 for writer in writers}
    for game in writers + viewers:
        wait_for(lambda: game.status["heights"] == last, f"{game.name} to converge", 60)
        for name in last:
            shown = [status["heights"].get(name, 0) for status in game.lines["status"]]
            assert shown == sorted(shown), f"{game.name} showed an older value after a newer"
    return len(log)


def kill_under_load(daemon, rounds, token=None):
    """Each round kills the daemon soon after it has begun to store changes again."""
    dice = random.Random(rounds)
    log = daemon.data / "default.camlog"
    with contextlib.ExitStack() as stack:
        relay = stack.enter_context(Relay(daemon, 0.02, 0.01, loss=0.1, doubling=0.02))
        games = [stack.enter_context(Game(relay.address, f"game{n}", rate, token))
                 for n, rate in enumerate([100, 30, 30, 0, 0])]
        for game in games:
            game.wait_until_live()
        for _ in range(rounds):
            size = log.stat().st_size
            wait_for(lambda: log.stat().st_size > size, "a change to be stored", 60)
            time.sleep(dice.uniform(0, 0.6))
            assert daemon.stop(signal.SIGKILL) == -signal.SIGKILL
            daemon.start()
        changes = check_against_log(daemon, games[:3], games[3:])
        assert relay.lost and all(game.events(DISCONNECTED) for game in games[:3])
        print(f"{rounds} kills, {changes} changes, {relay.lost} datagrams lost")
