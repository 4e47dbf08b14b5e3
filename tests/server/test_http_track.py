"""The feed, downloaded as a track. It is published here packet by packet, with no library."""

import http.client
import struct

import pytest

import wire
from cues import cue, write_lines
from keys import make_key, make_token
from programs import camsync, json_lines, wait_for
from web import HTTP, as_json, read_room, request

TRACK = "/api/rooms/default/track"
HELLO, JOIN, FEED, WANT_PUBLISH = 1, 4, 12, 256
IS_GONE, HAS_MASK = 4, 16


def signed(*numbers):
    return b"".join(wire.to_varint(2 * n if n >= 0 else -2 * n - 1) for n in numbers)


class GameServer:
    """Publishes player 7, whose head is at x = the game time, facing 90 and aiming 45 up."""

    def __init__(self, daemon):
        self.daemon, self.peer, self.count = daemon, wire.Peer(daemon.address), 0
        for message in (wire.encode(HELLO, {8: 1, 9: 1}),
                        wire.encode(JOIN, {1: WANT_PUBLISH, 5: 1, 7: 9, 21: b"default"})):
            self.peer.send(0, message)
            self.peer.receive()

    def publish(self, seconds, run=0, warps=0, gone=False):
        sample = bytes([IS_GONE]) + signed(7) if gone else (
            bytes([HAS_MASK | warps]) + signed(7) + b"\1" + signed(seconds * 1000, 1600, -2000)
            + struct.pack("<HH", 1 << 14, 1 << 13))
        packet = wire.to_varint(run) + signed(seconds * 1000000) + sample
        self.count += 1
        self.peer.send(1, self.count.to_bytes(2, "little") + wire.encode(FEED, {16: packet}))
        self.peer.enet.enet_host_flush(self.peer.host)
        wait_for(lambda: f'"t":{seconds},'.encode() in request(
            self.daemon, f"{TRACK}?game_from=0").data, "the sample to be kept")


@pytest.fixture
def site(start_daemon):
    daemon = start_daemon(*HTTP)
    daemon.game = GameServer(daemon)
    yield daemon
    daemon.game.peer.close()


def track(daemon, query="", **options):
    response = request(daemon, TRACK + query, **options)
    assert response.status == 200, response.data
    return json_lines(response.data.decode())


def times(daemon, query="", **options):
    return [sample["t"] for sample in track(daemon, query, **options)]


def test_the_track_has_what_was_published_and_solve_reads_it(site, tmp_path):
    assert "no feed" in as_json(request(site, TRACK), 404)["error"]
    site.game.publish(1)
    site.game.publish(2, warps=1)
    site.game.publish(3, gone=True)
    aim = {"player": 7, "facing": 90, "aim_pitch": 45, "aim_roll": 0}
    assert track(site) == [{"t": 1, "head": [1, 1.6, -2], **aim},
                           {"t": 2, "head": [2, 1.6, -2], **aim, "warp": True},
                           {"t": 3, "player": 7, "gone": True}]
    assert track(site, "?axes=unreal")[0] == {"t": 1, "head": [200, 100, 160], **aim}
    sheet = write_lines(tmp_path / "sheet", cue(0, target=7, mode="eye"))
    (tmp_path / "track").write_bytes(request(site, TRACK).data)
    poses = camsync("solve", sheet, "--track", tmp_path / "track", "--from", 1, "--to", 1.1).stdout
    assert json_lines(poses)[0]["position"] == pytest.approx([1, 1.6, -2])


def test_a_span_is_by_room_time_or_by_game_time(site):
    site.game.publish(10)
    between = read_room(site)["time"]
    for seconds in 20, 30:
        site.game.publish(seconds)
    assert times(site, f"?to={between}") == [10]
    assert times(site, f"?from={between}") == [20, 30]
    assert times(site, "?game_from=15&game_to=25") == [20]
    assert times(site, "?game_from=100") == []


def test_a_new_map_is_a_track_of_its_own(site):
    site.game.publish(50)
    first_map = read_room(site)["time"]
    site.game.publish(5, run=1)
    with pytest.raises(http.client.IncompleteRead) as cut:
        request(site, TRACK)
    assert "?run=2" in json_lines(cut.value.partial.decode())[-1]["error"]
    assert (times(site, "?run=1"), times(site, "?run=2")) == ([50], [5])
    assert (times(site, f"?at={first_map}"), times(site, "?game_from=0")) == ([50], [5])
    assert request(site, TRACK + "?run=3").status == 404


@pytest.mark.parametrize("query, cause", [
    ("from=soon", "takes a number"), ("from=5&to=2", "later than"), ("run=1.5", "whole number"),
    ("form=5", "one of: from"), ("from=1&game_to=2", "do not go with")])
def test_a_bad_span_is_refused(site, query, cause):
    assert cause in as_json(request(site, f"{TRACK}?{query}"), 400)["error"]


def test_the_track_needs_the_right_to_the_feed_and_keeps_a_minimum_delay(site, tmp_path):
    site.game.publish(1)
    site.stop()
    key = make_key(tmp_path / "key")
    site.flags += ["--key", str(key)]
    site.start()
    assert request(site, TRACK).status == 401
    assert request(site, TRACK, token=make_token(key, "viewer")).status == 403
    assert times(site, token=make_token(key, "operator")) == [1]
    delayed = make_token(key, "viewer", "--feed", "--min-delay", 300)
    for query in "", "?game_from=0", "?at=1000&game_from=0":
        assert times(site, query, token=delayed) == []
