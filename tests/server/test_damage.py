"""Logs that are damaged, or taken from under the daemon."""

import http.client
import json
import os
import shutil
import signal
import socket

import pytest

from keys import make_key, make_token
from programs import camsync, frozen, json_lines, wait_for
from running import running, watching, write_sheet
from web import HTTP, http_address, metrics, post, read_room, request


def fill(daemon, tmp_path, count, *flags):
    daemon.run("replay", write_sheet(tmp_path / "sheet", count), "--speed", "max", *flags)
    return daemon.data / "default.camlog"


def spoil(log, offset):
    with log.open("r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 0x55]))


def read_to(watch, rev):
    cues = [json.loads(watch.stdout.readline())]
    while cues[-1].get("rev", 0) < rev:
        cues.append(json.loads(watch.stdout.readline()))
    return cues


def test_a_viewer_that_resumes_before_damage_gets_a_snapshot(start_daemon, tmp_path):
    daemon = start_daemon(*HTTP)
    daemon.run("set", "main", "yaw=1")
    with running(daemon, "watch", "--for", 30) as watch:
        read_to(watch, 1)
        with frozen(watch):
            daemon.stop()
            elsewhere = start_daemon()
            spoil(fill(elsewhere, tmp_path, 3000), 30000)
            elsewhere.stop()
            daemon.start()
        assert read_to(watch, 3001)[-1]["snapshot"]
        daemon.run("mark", "live")
        assert read_to(watch, 3002)[-1]["mark"] == "live"
    assert metrics(daemon)['camsync_refusals_total{cause="damaged"}'] == 0


@pytest.mark.parametrize("count", [50, 3000], ids=["after the last snapshot", "before it"])
def test_a_delayed_viewer_is_served_through_damage_and_never_early(start_daemon, tmp_path, count):
    key = make_key(tmp_path / "key")
    director, late = make_token(key, "director"), make_token(key, "viewer", "--min-delay", 3)
    daemon = start_daemon(*HTTP, "--key", key, "--max-rate", 2000)
    daemon.run("set", "main", "yaw=1", "--token", director)
    with running(daemon, "watch", "--for", 30, "--token", director) as live:
        read_to(live, 1)
        log = fill(daemon, tmp_path, count, "--token", director)
        times = {cue["rev"]: cue["t"] for cue in read_to(live, count + 1)}
        spoil(log, 500)
        with running(daemon, "watch", "--for", 30, "--token", late) as watch:
            def has_caught_up():
                room = read_room(daemon, token=late)
                assert times.get(room["rev"], room["time"]) <= room["time"]
                return room["rev"] == count + 1

            wait_for(has_caught_up, "the delay to pass")
            cues = read_to(watch, count + 1)
    heights = [cue["set"]["height"] for cue in cues if cue["rev"] > 1 and "set" in cue]
    assert heights == sorted(heights)
    assert metrics(daemon)['camsync_refusals_total{cause="damaged"}'] == 0
    assert daemon.diagnostics().count('room "default": the log is damaged') == 1


def replace(log):
    log.with_name("mine").write_text("my notes")
    log.with_name("mine").rename(log)


@pytest.mark.parametrize("take", [os.unlink, lambda log: log.rename(log.with_name("moved")),
                                  lambda log: os.truncate(log, 0), replace],
                         ids=["deleted", "moved", "cut", "replaced"])
def test_a_room_whose_log_is_taken_away_carries_on_in_a_new_one(start_daemon, take):
    daemon = start_daemon(*HTTP)
    log = daemon.data / "default.camlog"
    daemon.run("set", "main", "yaw=1")
    with running(daemon, "watch", "--for", 30) as watch:
        read_to(watch, 1)
        take(log)
        post(daemon, {"camera": "main", "set": {"fov": 30}})
        wait_for(lambda: 'error: room "default": the log was' in daemon.diagnostics(), "the error")
        daemon.run("mark", "after")
        assert read_to(watch, 3)[-1]["mark"] == "after"
    daemon.stop(signal.SIGKILL)
    daemon.start()
    room = daemon.get()
    assert (room["rev"], room["cameras"]["main"]["yaw"], room["cameras"]["main"]["fov"]) == (
        3, 1, 30)
    assert json_lines(camsync("log", log).stdout)[0]["snapshot"]
    if take is replace:
        assert [kept.read_text() for kept in daemon.data.glob("*.displaced")] == ["my notes"]


def test_a_log_deleted_just_before_the_daemon_stops_is_made_again(daemon):
    daemon.run("set", "main", "yaw=1")
    with watching(daemon):
        (daemon.data / "default.camlog").unlink()
        assert daemon.stop() == 0
    daemon.start()
    assert daemon.get()["cameras"]["main"]["yaw"] == 1


def test_without_its_folder_a_room_refuses_changes(daemon):
    daemon.run("set", "main", "yaw=1")
    with watching(daemon):
        shutil.rmtree(daemon.data)
        wait_for(lambda: "changes are refused" in daemon.diagnostics(), "the error")
        assert "moved or deleted" in daemon.run("set", "main", "yaw=2", status=1).stderr
        assert daemon.get()["cameras"]["main"]["yaw"] == 1


@pytest.mark.parametrize("offset", [60, 30000])
def test_a_cue_sheet_that_meets_damage_cannot_pass_for_whole(start_daemon, tmp_path, offset):
    daemon = start_daemon(*HTTP)
    spoil(fill(daemon, tmp_path, 3000), offset)
    with pytest.raises(http.client.IncompleteRead) as cut:
        request(daemon, "/api/rooms/default/cues")
    *cues, last = json_lines(cut.value.partial)
    assert last["code"] == "damaged" and [cue["rev"] for cue in cues] == [*range(1, len(cues) + 1)]
    assert 'room "default": a download was cut short' in daemon.diagnostics()
    with socket.create_connection(http_address(daemon), 30) as link, link.makefile("rb") as reply:
        link.sendall(b"GET /api/rooms/default/cues HTTP/1.0\r\n\r\n")
        assert reply.read().split(b"\r\n\r\n")[1] == cut.value.partial


def test_a_cue_sheet_starts_with_the_snapshot_that_opens_its_log(start_daemon, tmp_path):
    daemon = start_daemon(*HTTP)
    log = fill(daemon, tmp_path, 50)
    daemon.stop()
    spoil(log, 500)
    daemon.start()
    daemon.run("mark", "on we go")
    sheet = request(daemon, "/api/rooms/default/cues").data.decode()
    assert sheet == camsync("log", log).stdout and json_lines(sheet)[0]["snapshot"]


@pytest.mark.parametrize("count", [20, 3000])
def test_a_bad_byte_in_a_logs_header_costs_the_room_nothing(start_daemon, tmp_path, count):
    daemon = start_daemon(*HTTP)
    log = fill(daemon, tmp_path, count)
    daemon.stop()
    whole = log.read_bytes()
    offsets = range(8 + 6 + whole[8] + 4)
    for offset in offsets:
        log.with_stem(str(offset)).write_bytes(whole)
        spoil(log.with_stem(str(offset)), offset)
    daemon.start()
    for offset in offsets:
        room = read_room(daemon, str(offset))
        assert (room["rev"], room["cameras"]["main"]["height"]) == (count, count / 1000)
    assert len(list(daemon.data.glob("*.damaged"))) == len(offsets)
