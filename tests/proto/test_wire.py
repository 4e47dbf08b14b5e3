"""The daemon against a client and a log reader that share no code with it.

These pin protocol 1 and log format 1: a later version must pass them as they are.
"""

import base64
import hashlib
import json
import shutil

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

import wire
from programs import ROOT, camsync, json_lines

HELLO, CHALLENGE, REFUSED, JOIN, WELCOME, RECORDS, ACK, PONG, REQUESTS, RESULTS = range(1, 11)
STREAM, REV, PROBE, SEQ, WRITER, VERSION, OLDEST = 2, 3, 4, 5, 7, 8, 9
TIME, DELAY, BODY, RANDOM, TOKEN, TEXT, SUBJECT = 13, 14, 16, 17, 18, 20, 21
NAME, YAW, FOV = 5, 16 + 4, 16 + 10
FORMAT_1 = ROOT / "tests/release1/format-1.camlog"


class Client:
    def __init__(self, address, token=None):
        self.peer, self.keys, self.inbox = wire.Peer(address), None, []
        self.sent, self.received = [0, 0], 0
        hello = {VERSION: 1, OLDEST: 1}
        if token:
            raw = base64.urlsafe_b64decode(token[len("cs1."):] + "==")
            hello |= {RANDOM: bytes(range(16)), TOKEN: raw[:-32]}
        hello = wire.encode(HELLO, hello)
        self.peer.send(0, hello)
        _, challenge = self.peer.receive()
        assert wire.decode(challenge)[0] == CHALLENGE
        if token:
            both = b"".join(len(m).to_bytes(4, "little") + m for m in (hello, challenge))
            keys = hashlib.blake2b(both, key=raw[-32:]).digest()
            self.keys = ChaCha20Poly1305(keys[:32]), ChaCha20Poly1305(keys[32:])

    @staticmethod
    def nonce(lane, count):
        return lane.to_bytes(4, "little") + count.to_bytes(8, "little")

    def send(self, lane, kind, tagged):
        self.sent[lane] += 1
        data = wire.encode(kind, tagged)
        if self.keys:
            data = self.keys[0].encrypt(self.nonce(lane, self.sent[lane]), data, None)
        self.peer.send(lane, self.sent[lane].to_bytes(2, "little") * lane + data)

    def expect(self, kind):
        while not (found := [tagged for each, tagged in self.inbox if each == kind]):
            lane, data = self.peer.receive()
            self.received += lane == 0
            count = int.from_bytes(data[:2], "little") if lane else self.received
            data = data[2 * lane:]
            if self.keys:
                data = self.keys[1].decrypt(self.nonce(lane, count), data, None)
            self.inbox.append(wire.decode(data))
        return found[0]


@pytest.mark.parametrize("sealed", [False, True])
def test_a_client_written_from_the_protocol_page_joins_reads_and_writes(
        start_daemon, tmp_path, sealed):
    key, token = tmp_path / "key", None
    if sealed:
        key.write_text(camsync("keygen").stdout)
        token = camsync("token", "--key", key, "--room", "r", "--role", "operator").stdout.strip()
    daemon = start_daemon(*(["--key", key] if sealed else []))
    reach = ["--room", "r", *(["--token", token] if sealed else [])]
    daemon.run("set", "main", "fov=45", *reach)

    client = Client(daemon.address, token)
    client.send(0, JOIN, {SUBJECT: b"r", WRITER: 99, SEQ: 1})
    welcome = client.expect(WELCOME)
    snapshot = wire.fields(welcome[BODY])
    assert dict(snapshot)[1] == 1
    assert [wire.decode(v) for tag, v in snapshot if tag == 4] == [(1, {NAME: b"main", FOV: 90000})]

    client.send(1, ACK, {STREAM: welcome[STREAM], REV: 1, PROBE: 7})
    pong = client.expect(PONG)
    assert pong[PROBE] == 7 and pong[TIME] >= welcome[TIME]

    request = wire.to_blob(wire.encode(1, {NAME: b"main", YAW: 2 * 30000 - 1}))
    for _ in range(2):
        client.send(1, REQUESTS, {SEQ: 1, BODY: request, 60: b"a field from a later version"})
    _, result = wire.decode(next(wire.blobs(client.expect(RESULTS)[BODY])))
    assert (result[SEQ], result[REV]) == (1, 2)
    kind, record = wire.decode(next(wire.blobs(client.expect(RECORDS)[BODY])))
    assert (kind, record[1], record[2], wire.signed(record[YAW])) == (1, 2, result[TIME], -30000)
    client.peer.close()
    room = daemon.get(*reach)
    assert (room["rev"], room["cameras"]["main"]["yaw"]) == (2, -30)


def test_joiners_on_either_side_of_a_change_each_get_the_state_at_their_own_play_time(daemon):
    for room in (b"a", b"b", b"c"):
        writer, behind, level = (Client(daemon.address) for _ in range(3))
        writer.send(0, JOIN, {SUBJECT: room, WRITER: 1, SEQ: 1})
        writer.expect(WELCOME)
        writer.send(1, REQUESTS, {SEQ: 1, BODY: wire.to_blob(wire.encode(1, {NAME: b"main"}))})
        writer.expect(RESULTS)
        behind.send(0, JOIN, {SUBJECT: room, WRITER: 2, SEQ: 1, DELAY: 100000})
        behind.expect(WELCOME)
        level.send(0, JOIN, {SUBJECT: room, WRITER: 3, SEQ: 1})
        tags = {tag for tag, _ in wire.fields(level.expect(WELCOME)[BODY])}
        assert 4 in tags and 7 not in tags, "the change is applied, and not still waiting"
        for client in (writer, behind, level):
            client.peer.close()


@pytest.mark.parametrize("tagged, cause", [
    ({FOV: 2 * 500000}, b"fov is out of range"),
    ({16 + 63: 2}, b"no parameter number 63"),
    ({NAME: b"two\nlines"}, b"malformed"),
])
def test_the_daemon_itself_refuses_a_bad_change_whole(daemon, tagged, cause):
    client = Client(daemon.address)
    client.send(0, JOIN, {SUBJECT: b"default", WRITER: 1, SEQ: 1})
    client.expect(WELCOME)
    request = wire.encode(1, {NAME: b"main", YAW: 2, **tagged})
    client.send(1, REQUESTS, {SEQ: 1, BODY: wire.to_blob(request)})
    assert cause in wire.decode(next(wire.blobs(client.expect(RESULTS)[BODY])))[1][TEXT]
    client.peer.close()
    assert daemon.get()["rev"] == 0


@pytest.mark.parametrize("oldest, answer", [(1, CHALLENGE), (8, REFUSED)])
def test_a_later_client_is_met_at_version_1_or_told_both_versions(daemon, oldest, answer):
    peer = wire.Peer(daemon.address)
    peer.send(0, wire.encode(HELLO, {VERSION: 9, OLDEST: oldest}))
    kind, tagged = wire.decode(peer.receive()[1])
    peer.close()
    assert kind == answer
    if answer == CHALLENGE:
        assert tagged[VERSION] == 1
    else:
        assert b"8 to 9, and the daemon 1" in tagged[TEXT]


def test_a_reader_written_from_the_format_page_reads_the_daemons_log(daemon, tmp_path):
    sheet = tmp_path / "sheet.jsonl"
    sheet.write_text("".join(json.dumps({"t": i, "camera": "main", "set": {"yaw": i / 100}}) + "\n"
                             for i in range(2500)))
    daemon.run("replay", sheet, "--speed", "max")
    (kind, header), *rest = wire.frames((daemon.data / "default.camlog").read_bytes())
    assert (kind, wire.decode(header)[0], wire.decode(header)[1][3]) == (1, 1, b"default")
    yaws, snapshots = [], 0
    for kind, payload in rest:
        if kind == 3:
            assert payload[:17] == b"\xff" * 16 + b"\0"
            assert wire.varint(payload, 17)[0] == len(yaws)
            snapshots += 1
        else:
            _, record = wire.decode(payload[wire.varint(payload, wire.varint(payload, 0)[1])[1]:])
            assert record[1] == len(yaws) + 1
            yaws.append(wire.signed(record[YAW]))
    assert yaws == list(range(0, 25000, 10)) and snapshots >= 1


def test_a_log_of_format_1_opens_whole(start_daemon, tmp_path):
    """It has every kind of record, and a snapshot taken in the middle of every kind of motion."""
    cues = json_lines(FORMAT_1.with_suffix(".jsonl").read_text())
    printed = json_lines(camsync("log", FORMAT_1).stdout)
    for line, cue in zip(printed, cues, strict=True):
        assert {key: line[key] for key in cue} == cue

    view = ["--from", 14, "--to", 30, "--fps", 2]
    assert (camsync("solve", FORMAT_1, *view).stdout
            == camsync("solve", FORMAT_1.with_suffix(".jsonl"), *view).stdout)

    (tmp_path / "data").mkdir()
    shutil.copy(FORMAT_1, tmp_path / "data/default.camlog")
    daemon = start_daemon()
    room = daemon.get()
    assert (room["rev"], room["program"], list(room["rails"])) == (len(cues), "舞台", ["front"])
    assert "warning" not in daemon.diagnostics()
