"""The real daemon and library, over real sockets, through a relay."""

import json
import math
import statistics
import subprocess

import pytest

from games import Game, kill_under_load
from keys import make_key, make_token
from programs import BUILD, ENV, camsync, json_lines, wait_for
from relay import Relay

IP_AND_UDP_HEADERS = 28
ACK, PONG = 7, 8


@pytest.fixture(params=["open", "sealed"])
def show(request, start_daemon, tmp_path):
    """A daemon, and a director's token if it needs one."""
    if request.param == "open":
        return start_daemon(), None
    key = make_key(tmp_path / "key")
    return start_daemon("--key", key), make_token(key, "director")


def test_changes_are_applied_once_and_all_converge_through_loss_and_kills(show):
    daemon, token = show
    kill_under_load(daemon, 3, token)


def exchanges(datagrams):
    """Groups datagrams by the pauses between them."""
    groups = []
    for each in datagrams:
        if not groups or each.time - groups[-1][-1].time > 1.5:
            groups.append([])
        groups[-1].append(each)
    return groups


def message_type(datagram):
    """Of a bare datagram, after ENet's 2-byte header and the lane's 2-byte count."""
    assert datagram[0] & 0xc0 == 0x40
    return datagram[4]


def test_an_idle_viewer_costs_at_most_60_bytes_a_second_however_its_subject_moves(show):
    daemon, token = show
    daemon.run("set", "main", "target=1", *(["--token", token] if token else []))
    with Relay(daemon, keep=True) as relay, Game(relay.address, "viewer", token=token) as viewer:
        wait_for(lambda: len(exchanges(relay.seen)) >= 5, "the link to idle", 60)
        groups = exchanges(relay.seen)[1:]
    rate = statistics.median(
        sum(len(each.data) + IP_AND_UDP_HEADERS for each in group) / (after[0].time - group[0].time)
        for group, after in zip(groups, groups[1:]))
    print(f"{rate:.1f} B/s")
    assert rate <= 60
    places = [status["x"] for status in viewer.lines["status"]]
    assert max(places) - min(places) > 5, "the camera follows its subject"
    if not token:
        assert {message_type(each.data) for each in groups[-2]} == {ACK, PONG}


def test_the_log_solves_to_the_poses_that_a_live_viewer_showed_within_a_tenth_of_a_mm(
        daemon, tmp_path):
    track = tmp_path / "still.jsonl"
    track.write_text('{"t":0,"player":1,"head":[2,1.6,-3],"facing":30}\n')
    daemon.run("set", "main", "target=1", "spin=20")
    with Relay(daemon, 0.05, 0.01, loss=0.05) as relay, subprocess.Popen(
            [BUILD / "bin/camsync", "follow", "--server", relay.address, "--delay", "4",
             "--track", track, "--fps", "30", "--for", "120"],
            stdout=subprocess.PIPE, text=True, env=ENV) as viewer:
        try:
            live = [json.loads(viewer.stdout.readline())]
            daemon.run("set", "main", "distance=6", "pitch=40", "--blend", 1.5)
            daemon.run("set", "wide", "target=1", "yaw=120", "fov=90")
            daemon.run("take", "wide", "--blend", 1)
            end = daemon.get()["time"] + 1.5
            while live[-1]["t"] < end:
                live.append(json.loads(viewer.stdout.readline()))
        finally:
            viewer.terminate()
    live = [pose for pose in live if pose["t"] > end - 3 and pose["t"] > 0]
    worst = 0
    for pose in live[::max(len(live) // 20, 1)]:
        solved, = json_lines(camsync("solve", daemon.data / "default.camlog", "--track", track,
                                     "--from", pose["t"], "--to", pose["t"]).stdout)
        worst = max(worst, math.dist(pose["position"], solved["position"]))
        assert pose["forward"] == pytest.approx(solved["forward"], abs=1e-4)
    print(f"{worst * 1000:.4f} mm")
    assert worst <= 1e-4
    assert math.dist(live[0]["position"], live[-1]["position"]) > 0.5
