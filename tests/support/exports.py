"""A shot to export, and the datagrams of `camsync follow`."""

import json
import socket
import struct

from cues import cue, write_lines

# Position (1, 2, 3), heading 30, tilt -10, FOV 60.
EXAMPLE = ["mode=world", "anchor=1,2,3", "distance=0", "yaw=-30", "pitch=10"]


def busy_shot(folder):
    """Arguments of `solve`: whole turns, a zoom, a tilt over the top, and a cut."""
    cues = write_lines(folder / "cues.jsonl", cue(0, target=1, fov=50),
                       cue(0.5, yaw=30, fov=20, turns=2, blend=1.5),
                       cue(2, pitch=-80, pitch_trim=40, blend=0.5),
                       cue(0, "wide", mode="turret", anchor=[5, 4, -6], target=1),
                       {"t": 3, "take": "wide"})
    track = write_lines(folder / "track.jsonl", {"t": 0, "player": 1, "head": [0, 1.6, 0]},
                        {"t": 4, "player": 1, "head": [9, 2, -3], "facing": 120})
    return cues, "--track", track, "--fps", 24, "--to", 4


def streamed(daemon, option, *more):
    """The datagrams sent to a loopback port, and the finished command."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        done = daemon.run("follow", option, f"127.0.0.1:{receiver.getsockname()[1]}",
                          "--for", 0.3, "--delay", 0, *more)
        receiver.setblocking(False)
        datagrams = []
        try:
            while True:
                datagrams.append(receiver.recv(2000))
        except BlockingIOError:
            return datagrams, done


def read_opentrackio(datagram):
    """Checks the header, and gives its sequence number and the sample."""
    magic, zero, encoding, sequence, offset, length = struct.unpack(">4sBBHIH", datagram[:14])
    assert (magic, zero, encoding, offset) == (b"OTrk", 0, 1, 0)
    assert length == 0x8000 + len(datagram) - 16
    summed = datagram[:14] + datagram[16:]
    weighted = sum(byte * (len(summed) - i) for i, byte in enumerate(summed))
    assert datagram[14:16] == bytes([weighted % 256, sum(summed) % 256])
    return sequence, json.loads(datagram[16:])
