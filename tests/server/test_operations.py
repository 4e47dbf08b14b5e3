"""Metrics, diagnostics, readiness and retention."""

import os
import resource
import socket
import subprocess
import threading
import time
from datetime import datetime
from pathlib import Path

import pytest

from programs import BUILD, ENV, json_lines, wait_for
from running import camsyncd, sleeps_for_a_second, watching
from web import HTTP, as_json, http_address, metrics, post, request

YAW = {"camera": "main", "set": {"yaw": 90}}


def test_metrics_count_what_happens_and_do_not_grow_with_the_rooms(start_daemon):
    daemon = start_daemon(*HTTP)
    assert as_json(request(daemon, "/healthz")) == {"status": "ok"}
    before = metrics(daemon)
    for number in range(20):
        post(daemon, YAW, room=f"room {number}")
    daemon.run("take", "nobody", status=1)
    with watching(daemon, "--room", "room 0"):
        wait_for(lambda: metrics(daemon)["camsync_viewers"] == 1, "one viewer")
        after = metrics(daemon)
    assert after.keys() == before.keys()
    assert after["camsync_changes_total"] == 20
    assert after['camsync_refusals_total{cause="not_found"}'] == 1
    for name in ("rooms", "sent_bytes_total", "received_bytes_total", "loop_lag_seconds_count"):
        assert after[f"camsync_{name}"] > before[f"camsync_{name}"]


def test_rooms_are_listed_with_their_viewers(daemon):
    assert daemon.run("rooms").stdout == ""
    for room in ("a", '"b"'):
        daemon.run("set", "main", "yaw=1", "--room", room)
    with watching(daemon, "--room", "a"), watching(daemon, "--room", "a"):
        with watching(daemon, "--room", '"b"'):
            listed = json_lines(daemon.run("rooms").stdout)
    assert {(room["room"], room["viewers"], room["rev"]) for room in listed} == {
        ("a", 2, 1), ('"b"', 1, 1)}


def test_an_idle_daemon_sleeps_and_has_not_loaded_the_web_server(daemon):
    daemon.run("set", "main", "yaw=1")
    wait_for(lambda: sleeps_for_a_second(daemon), "a second with no waking")
    assert "libwebsockets" not in Path(f"/proc/{daemon.process.pid}/maps").read_text()


def test_diagnostics_can_be_json_and_a_name_stays_text(start_daemon):
    daemon = start_daemon(*HTTP, env={"CAMSYNCD_LOG_FORMAT": "json"})
    post(daemon, {"reset": True}, room='"},\\ 語')
    daemon.stop()
    reset, stop = json_lines(daemon.diagnostics())
    assert (reset["level"], reset["room"]) == ("info", '"},\\ 語') and "SIGTERM" in stop["message"]
    assert abs(datetime.fromisoformat(stop["time"]).timestamp() - time.time()) < 60


def test_a_higher_level_leaves_out_what_is_below_it(start_daemon):
    daemon = start_daemon("--insecure", env={"CAMSYNC_LOG_LEVEL": "Warning"})
    daemon.stop()
    assert [line.split()[1] for line in daemon.diagnostics().splitlines()] == ["warning:"]


@pytest.mark.parametrize("prefix", ["", "@"])
def test_systemd_is_told_of_readiness_and_of_stopping(start_daemon, tmp_path_factory, prefix):
    name = prefix + str(tmp_path_factory.mktemp("n") / "s")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(name.replace("@", "\0", 1))
        manager.settimeout(20)
        daemon = start_daemon(env={"NOTIFY_SOCKET": name})
        assert manager.recv(100) == b"READY=1"
        daemon.stop()
        assert manager.recv(100) == b"STOPPING=1"


def set_age(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)


def test_old_logs_and_archives_go_but_not_a_room_in_use_or_a_foreign_file(start_daemon):
    daemon = start_daemon(*HTTP, "--retain-age", "3s")
    post(daemon, YAW, room="busy")
    with watching(daemon, "--room", "busy") as next_cue:
        post(daemon, YAW, room="idle")
        post(daemon, {"reset": True}, room="idle")
        (daemon.data / "busy.camlog.bak").write_text("mine")
        for path in daemon.data.iterdir():
            set_age(path, 1)
        wait_for(lambda: metrics(daemon)["camsync_logs_expired_total"] == 2, "two deletions")
        assert sorted(os.listdir(daemon.data)) == ["busy.camlog", "busy.camlog.bak"]
        post(daemon, {"mark": "still here"}, room="busy")
        assert next_cue()["rev"] == 2


def test_above_a_size_the_oldest_logs_go_first(start_daemon):
    first = start_daemon(*HTTP)
    for days, room in enumerate("cadb"):
        post(first, YAW, room=room)
        set_age(first.data / f"{room}.camlog", days)
    first.stop()
    newest = sum((first.data / f"{room}.camlog").stat().st_size for room in "ca")
    daemon = start_daemon(*HTTP, "--retain-size", f"{newest}B", "--retain-age", "100d")
    wait_for(lambda: metrics(daemon)["camsync_logs_expired_total"], "a sweep", 30)
    assert sorted(os.listdir(daemon.data)) == ["a.camlog", "c.camlog"]


def with_files(count):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (count, count))


def test_too_few_open_files_are_told_of_at_the_start(start_daemon, tmp_path):
    said = camsyncd("--listen", "127.0.0.1:0", status=1, cwd=tmp_path, preexec_fn=with_files(12))
    assert "the limit on open files is 12" in said.stderr
    for rooms, warned in (32, False), (33, True):
        daemon = start_daemon("--max-rooms", rooms, preexec_fn=with_files(64))
        daemon.stop()
        assert ("warning: the limit on open files is 64" in daemon.diagnostics()) == warned


def test_running_out_of_open_files_is_an_error_that_does_not_flood(start_daemon):
    daemon = start_daemon(*HTTP, preexec_fn=with_files(40))
    idle = [socket.create_connection(http_address(daemon)) for _ in range(40)]
    wait_for(lambda: "error: HTTP connections must wait" in daemon.diagnostics(), "the error")
    began = time.monotonic()
    for _ in range(20):
        assert "Too many open files" in daemon.run("get", status=1).stderr
    reports = daemon.diagnostics().count('error: room "default": cannot open')
    assert 1 <= reports <= 1 + time.monotonic() - began
    for link in idle:
        link.close()
    assert post(daemon, YAW)["rev"] == 1


@pytest.mark.parametrize("make", [os.pipe, os.openpty])
def test_a_stalled_reader_of_diagnostics_holds_up_nothing_and_is_told_its_loss(start_daemon, make):
    (reader, writer), room, heard = make(), "r" * 63, []
    daemon = start_daemon(*HTTP, preexec_fn=lambda: os.dup2(writer, 2))
    for _ in range(1500):
        post(daemon, {"reset": True}, room=room)
    assert os.get_blocking(writer)

    def listen():
        with open(reader) as lines:
            for line in lines:
                heard.append(line)
                if "stopping" in line:
                    break

    def is_told():
        post(daemon, {"reset": True}, room=room)
        return any("lines dropped" in line for line in heard)

    threading.Thread(target=listen, daemon=True).start()
    wait_for(is_told, "the count")
    assert daemon.stop() == 0
    os.close(writer)


def test_a_daemon_stops_though_nobody_reads_its_diagnostics(start_daemon):
    reader, writer = os.pipe()
    with open(reader), open(writer):
        daemon = start_daemon(*HTTP, preexec_fn=lambda: os.dup2(writer, 2))
        for _ in range(400):
            post(daemon, {"reset": True}, room="r" * 63)
        assert daemon.stop() == 0


def test_a_daemon_started_with_no_standard_descriptors_stops_cleanly(tmp_path):
    with subprocess.Popen([BUILD / "bin/camsyncd", "--listen", "127.0.0.1:0"], cwd=tmp_path,
                          env=ENV, preexec_fn=lambda: os.closerange(0, 3)) as process:
        try:
            wait_for((tmp_path / "camsync-data").exists, "the daemon to start")
            standard = {os.readlink(f"/proc/{process.pid}/fd/{fd}") for fd in range(3)}
        finally:
            process.terminate()
    assert standard == {"/dev/null"} and process.returncode == 0


def test_a_misspelt_variable_is_warned_of_without_its_value(start_daemon):
    daemon = start_daemon(env={"CAMSYNCD_NAT": "hunter2", "CAMSYNCD_MAX_ROOMS": "5",
                               "CAMSYNC_SERVER": "for the CLI"})
    [line] = daemon.diagnostics().splitlines()
    assert "warning: CAMSYNCD_NAT " in line and "hunter2" not in line
