"""The feed and the level in the data folder. Its reader is written from docs/feed.md alone."""

import hashlib
import json
import os
import signal
import struct

import pytest

import wire
from programs import wait_for
from running import running

PAGE = 16384


def samples(packet):
    """Each as (id, time in us, first bone in mm, facing in degrees)."""
    def number():
        nonlocal at
        value, at = wire.varint(packet, at)
        return value

    at = 0
    number()
    time, player, mask, place = wire.signed(number()), 0, 0, [0, 0, 0]
    while at < len(packet):
        first, at = packet[at], at + 1
        player += wire.signed(number())
        time += wire.signed(number()) if first & 8 else 0
        if first & 4:
            continue
        mask = number() if first & 16 else mask
        if first & 32:
            number()
        steps = [wire.signed(number()) for _ in range(3 * mask.bit_count())]
        place = [a + b for a, b in zip(place, steps)]
        yield player, time, place, struct.unpack_from("<h", packet, at)[0] * 360 / 65536
        at += 4 + 2 * bool(first & 64) + 8 * bool(first & 128)


def read_feed(path):
    data = path.read_bytes()
    for page in (data[start:start + PAGE] for start in range(0, len(data), PAGE)):
        assert page[:8] == b"\x89CAMFED\n"
        at = 16
        while size := int.from_bytes(page[at:at + 2], "little"):
            entry, at = page[at + 2:at + 2 + size], at + size + 6
            assert int.from_bytes(page[at - 4:at], "little") == wire.crc32c(entry)
            after_run = wire.varint(entry, wire.varint(entry, 0)[1])[1]
            yield from samples(wire.blob(entry, after_run)[0])


@pytest.fixture
def track(tmp_path):
    """Player 7 runs along x at 2 m/s for half a second."""
    path = tmp_path / "track.jsonl"
    path.write_text("".join(
        json.dumps({"t": n / 20, "player": 7, "head": [n / 10, 1.6, -3], "facing": 90}) + "\n"
        for n in range(11)))
    return path


def names(daemon):
    return sorted(path.name for path in daemon.data.glob("[!.]*"))


def test_the_feed_is_kept_beside_the_log_and_goes_with_it_on_a_reset(daemon, track):
    daemon.run("feed", "--track", track)
    daemon.run("reset")
    log, archive, feed = names(daemon)
    assert (log, feed) == ("default.camlog", archive + ".feed")
    kept = list(read_feed(daemon.data / feed))
    assert len(kept) >= 8
    for player, time, place, facing in kept:
        assert (player, place, facing) == (7, [min(round(time / 500), 1000), 1600, -3000], 90)


def test_a_torn_feed_is_cut_back_when_the_daemon_starts(daemon, track):
    daemon.run("feed", "--track", track)
    daemon.stop()
    feed = daemon.data / "default.camlog.feed"
    whole = list(read_feed(feed))
    os.truncate(feed, feed.stat().st_size - 3)
    daemon.start()
    assert "the feed's end is torn" in daemon.diagnostics()
    assert list(read_feed(feed)) in (whole, whole[:-1], whole[:-2])


def test_a_feed_that_is_switched_off_leaves_no_file(start_daemon, track):
    daemon = start_daemon("--keep-feed", "off")
    daemon.run("feed", "--track", track)
    daemon.stop()
    assert names(daemon) == ["default.camlog"]


def test_a_level_is_stored_once_under_its_hash_and_retention_spares_what_is_in_use(
        start_daemon, track, tmp_path):
    daemon = start_daemon()
    for name, x in ("kept", 1), ("also", 1), ("old", 2):
        (tmp_path / "level.obj").write_text(f"v 0 0 0\nv {x} 0 0\nv 0 1 0\nf 1 2 3\n")
        daemon.run("level", tmp_path / "level.obj", "--room", name)
    mesh = b"\x89CAMMSH\n" + struct.pack("<2I9f3I", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 2)
    level = hashlib.blake2b(mesh, digest_size=16).hexdigest() + ".cammesh"
    assert (daemon.data / level).read_bytes() == mesh
    assert len(list(daemon.data.glob("*.cammesh"))) == 2
    daemon.run("feed", "--track", track, "--room", "old")
    with running(daemon, "feed", "--track", track, "--loop", "--room", "kept"):
        wait_for((daemon.data / "kept.camlog.feed").exists, "the feed's file")
        daemon.stop(signal.SIGKILL)
        daemon.flags += ["--retain-age", "6s"]
        daemon.start()
        wait_for(lambda: names(daemon) == sorted([level, "kept.camlog", "kept.camlog.feed"]),
                 "the others to expire", 30)
