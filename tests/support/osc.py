"""Sends OSC to a daemon, as a lighting desk would, with liblo's own oscsend."""

import socket
import struct
import subprocess

from programs import wait_for


class Controller:
    def __init__(self, daemon):
        self.daemon = daemon
        self.host, self.port = daemon.ready[0].removeprefix("osc on ").split(":")

    def send(self, *message):
        subprocess.run(["oscsend", self.host, self.port, *map(str, message)], check=True)

    def send_bytes(self, packet):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
            link.sendto(packet, (self.host, int(self.port)))

    def room_at(self, rev, room="default"):
        wait_for(lambda: self.daemon.get("--room", room)["rev"] >= rev, f"revision {rev}")
        state = self.daemon.get("--room", room)
        assert state["rev"] == rev
        return state


def encode(*message):
    return subprocess.run(["oscsend", "-", *map(str, message)], check=True,
                          stdout=subprocess.PIPE).stdout


def bundle(*elements):
    far_future = b"\xff" * 8
    return b"#bundle\0" + far_future + b"".join(struct.pack(">i", len(e)) + e for e in elements)
