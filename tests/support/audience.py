"""A NATS server, an origin and its edges, all on loopback."""

import json
import queue
import shutil
import signal
import socket
import subprocess
import threading

from programs import BUILD, ENV, Daemon, wait_for
from web import HTTP, metrics


class Nats:
    """A nats-server. It takes a free port at first, and keeps it."""

    def __init__(self, folder, *flags):
        self.folder, self.flags, self.port = folder, flags, -1
        folder.mkdir()
        self.start()

    def start(self):
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        self.process = subprocess.Popen(
            [program, "-a", "127.0.0.1", "-p", str(self.port), "-sd", self.folder / "store",
             "--ports_file_dir", self.folder, *map(str, self.flags)], stderr=subprocess.DEVNULL)
        ports = self.folder / f"nats-server_{self.process.pid}.ports"
        wait_for(lambda: ports.exists() and ports.read_text().endswith("}"), "NATS to start")
        self.port = int(json.loads(ports.read_text())["nats"][0].rsplit(":", 1)[1])
        self.url = f"nats://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def ask(self, subject, body=None, seconds=20):
        """A request to JetStream's API, as an operator would make it."""
        text = "" if body is None else json.dumps(body)
        with socket.create_connection(("127.0.0.1", self.port), seconds) as connection:
            connection.sendall(f"CONNECT {{}}\r\nSUB reply 1\r\nPUB {subject} reply {len(text)}\r\n"
                               f"{text}\r\n".encode())
            return json.loads(next(line for line in connection.makefile() if line[0] == "{"))

    def wipe(self):
        shutil.rmtree(self.folder / "store")


class Watcher:
    """A `camsync watch`. `cues` has all that has been read of its output."""

    patience = 30  # seconds, for each cue

    def __init__(self, daemon, *flags):
        self.process = subprocess.Popen(
            [BUILD / "bin/camsync", "watch", "--server", daemon.address, *map(str, flags)],
            stdout=subprocess.PIPE, text=True, env=ENV)
        self.cues, self.lines = [], queue.SimpleQueue()
        self.reader = threading.Thread(target=lambda: list(map(self.lines.put,
                                                               self.process.stdout)))
        self.reader.start()

    def until(self, **wanted):
        """Reads up to the next cue that has these entries, and returns it."""
        while True:
            self.cues.append(json.loads(self.lines.get(timeout=self.patience)))
            if wanted.items() <= self.cues[-1].items():
                return self.cues[-1]

    def changes(self):
        return [cue for cue in self.cues if not cue.get("snapshot")]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.reader.join()
        self.process.stdout.close()


def nats_metric(daemon, name):
    return metrics(daemon)["camsync_nats_" + name]


def wait_until_level(daemon):
    wait_for(lambda: nats_metric(daemon, "connected") and not nats_metric(daemon, "rooms_behind"),
             "the daemon to be level with NATS")


class Site:
    """Starts things, and stops them all as its `with` ends."""

    def __init__(self, folder, *nats_flags):
        self.folder, self.daemons, self.watchers = folder, [], []
        self.nats = Nats(folder / "nats", *nats_flags)

    def origin(self, *flags, url=None, **options):
        self.daemons.append(Daemon(self.folder / f"data{len(self.daemons)}", *HTTP, "--nats",
                                   url or self.nats.url, *flags, **options))
        return self.daemons[-1]

    def edge(self, *flags, **options):
        return self.origin("--edge", *flags, **options)

    def watch(self, daemon, *flags):
        self.watchers.append(Watcher(daemon, *flags))
        return self.watchers[-1]

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for watcher in self.watchers:
            watcher.close()
        self.nats.process.send_signal(signal.SIGCONT)
        try:
            for daemon in self.daemons:
                daemon.finish()
        finally:
            self.nats.kill()
            for daemon in self.daemons:
                daemon.process.kill()
                print(daemon.diagnostics() if failure[0] else "", end="")
