"""The log format and the protocol, written from docs/ alone, as a check on both."""

import ctypes
import time


def varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def blob(data, at):
    size, at = varint(data, at)
    return data[at:at + size], at + size


def blobs(data):
    at = 0
    while at < len(data):
        item, at = blob(data, at)
        yield item


def signed(value):
    return value // 2 if value % 2 == 0 else -(value + 1) // 2


def fields(data, at=0):
    """A list of (tag, number or bytes)."""
    found = []
    while at < len(data):
        key, at = varint(data, at)
        value, at = (blob if key % 2 else varint)(data, at)
        found.append((key // 2, value))
    return found


def decode(data):
    """A record or message as (kind, {tag: value})."""
    kind, at = varint(data, 0)
    return kind, dict(fields(data, at))


def to_varint(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + to_varint(value >> 7)


def to_blob(data):
    return to_varint(len(data)) + data


def encode(kind, tagged):
    return to_varint(kind) + b"".join(
        to_varint(2 * tag + 1) + to_blob(value) if isinstance(value, bytes)
        else to_varint(2 * tag) + to_varint(value) for tag, value in tagged.items())


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def frames(log):
    """Each frame as (kind, payload)."""
    assert log[:8] == bytes.fromhex("8943414d4c4f470a")
    at = 8
    while at < len(log):
        end = at + 6 + int.from_bytes(log[at:at + 3], "little")
        assert int.from_bytes(log[at + 4:at + 6], "little") == crc32c(log[at:at + 4]) & 0xFFFF
        assert int.from_bytes(log[end:end + 4], "little") == crc32c(log[at:end])
        yield log[at + 3], log[at + 6:end]
        at = end + 4


class Packet(ctypes.Structure):
    _fields_ = [("references", ctypes.c_size_t), ("flags", ctypes.c_uint32),
                ("data", ctypes.c_void_p), ("size", ctypes.c_size_t)]


class Event(ctypes.Structure):
    _fields_ = [("type", ctypes.c_int), ("peer", ctypes.c_void_p), ("channel", ctypes.c_uint8),
                ("data", ctypes.c_uint32), ("packet", ctypes.POINTER(Packet))]


class Peer:
    """A bare ENet connection to a daemon on loopback."""

    def __init__(self, address):
        self.enet = enet = ctypes.CDLL("libenet.so.7")
        for make in (enet.enet_host_create, enet.enet_host_connect, enet.enet_packet_create):
            make.restype = ctypes.c_void_p
        size = ctypes.c_size_t
        self.host = ctypes.c_void_p(enet.enet_host_create(None, size(1), size(2), 0, 0))
        port = ctypes.c_uint16(int(address.split(":")[1]))
        target = bytes([127, 0, 0, 1]) + bytes(port) + b"\0\0"
        self.peer = ctypes.c_void_p(enet.enet_host_connect(self.host, target, size(2), 0))
        assert self.next_event().type == 1

    def next_event(self):
        event, deadline = Event(), time.monotonic() + 20
        while self.enet.enet_host_service(self.host, ctypes.byref(event), 50) <= 0:
            assert time.monotonic() < deadline, "the daemon sent nothing"
        return event

    def send(self, lane, data):
        packet = self.enet.enet_packet_create(data, ctypes.c_size_t(len(data)), 2 if lane else 1)
        assert self.enet.enet_peer_send(self.peer, lane, ctypes.c_void_p(packet)) == 0

    def receive(self):
        event = self.next_event()
        assert event.type == 3, "the connection ended"
        data = ctypes.string_at(event.packet.contents.data, event.packet.contents.size)
        self.enet.enet_packet_destroy(event.packet)
        return event.channel, data

    def close(self):
        self.enet.enet_peer_disconnect_now(self.peer, 0)
        self.enet.enet_host_destroy(self.host)
