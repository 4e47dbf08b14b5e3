"""What viewers get from edges, with a real NATS server."""

import glob
import math
import signal
import socket
import subprocess
import time

import pytest

from audience import Site, nats_metric, wait_until_level
from cues import read_until, running, solve, yaw_of
from keys import make_key, make_token
from programs import json_lines, wait_for
from running import camsyncd, write_sheet
from web import as_json, metrics, post, read_room, request

pytestmark = pytest.mark.slow


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, "-js") as started:
        yield started


def seeded(site, *flags):
    """An origin whose room has one camera, and is in the stream."""
    origin = site.origin()
    origin.run("set", "main", "mode=world", "pitch=0", *flags)
    wait_until_level(origin)
    return origin


def test_a_late_joiner_on_any_edge_lands_in_mid_blend_on_the_origins_poses(site):
    origin = seeded(site)
    start = post(origin, {"camera": "main", "set": {"yaw": 120}, "blend": 120,
                          "ease": "linear"})["t"]
    wait_for(lambda: origin.get()["time"] > start + 0.5, "the blend to be under way")
    for daemon in origin, site.edge(), site.edge(), site.edge():
        poses = json_lines(daemon.run("follow", "--for", 0.3).stdout)
        assert poses and poses[0]["t"] > start + 0.3
        for pose in poses:
            assert yaw_of(pose) == pytest.approx(pose["t"] - start, abs=2e-3)  # a degree a second
        at = poses[-1]["t"]
        logged, = solve(origin.data / "default.camlog", "--from", at, "--to", at)
        assert math.dist(logged["position"], poses[-1]["position"]) < 1e-4


def assert_same_clock(origin, edge, slack=0.002):
    def agree():
        before, between, after = (read_room(each)["time"] for each in (origin, edge, origin))
        assert before - 1 <= between <= after + 1
        return before - slack <= between <= after + slack

    wait_for(agree, "the clocks to agree")


def test_an_edge_keeps_the_origins_room_clock_whatever_its_own_wall_clock_says(site):
    library, = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    origin = seeded(site)
    edge = site.edge(env={"LD_PRELOAD": library, "FAKETIME": "+3h", "DONT_FAKE_MONOTONIC": "1"})
    site.watch(edge).until(camera="main")
    assert edge.diagnostics()[11:13] != origin.diagnostics()[11:13], "the hour is not faked"
    assert_same_clock(origin, edge)
    origin.run("reset")
    origin.run("set", "next")
    wait_for(lambda: "next" in read_room(edge)["cameras"], "the new epoch")
    assert_same_clock(origin, edge)


def test_an_edge_serves_a_room_whose_origin_is_down(site):
    origin = seeded(site, "fov=33")
    then = origin.get()["time"]
    origin.stop(signal.SIGKILL)
    room = site.edge().get()
    assert room["cameras"]["main"]["fov"] == 33 and then < room["time"] < then + 60


def test_a_room_that_does_not_exist_yet_works_when_it_appears(site):
    origin, edge = site.origin(), site.edge()
    watcher = site.watch(edge)
    wait_for(lambda: metrics(edge)["camsync_viewers"] == 1, "the viewer to join")
    origin.run("set", "first")
    watcher.until(camera="first")
    origin.run("mark", "go")
    assert watcher.until(mark="go")["rev"] == 2


def test_a_joiner_waits_for_the_edge_to_catch_up_with_a_long_log(site, tmp_path):
    origin = site.origin("--max-rate", 1000000)
    origin.run("replay", write_sheet(tmp_path / "sheet", 20000), "--speed", "max")
    room = site.edge().get()
    assert (room["rev"], room["cameras"]["main"]["height"]) == (20000, 20)


def test_a_snapshot_larger_than_a_nats_message_arrives_whole(site, tmp_path):
    points = [[1e5 + n, -1e5, 1e5] for n in range(256)]
    origin, edge = seeded(site), site.edge()
    watcher = site.watch(edge)
    watcher.until(camera="main")
    for n in range(700):  # each waits in the room's queue, and so is in its snapshots
        post(origin, {"t": 1e4 + n, "rail": "r", "points": points})
    origin.run("mark", "end")
    assert watcher.until(mark="end")["rev"] == 702 and len(watcher.changes()) == 701
    assert as_json(request(edge, "/api/rooms"))["rooms"] == [{"room": "default", "viewers": 1}]
    copy = request(edge, "/api/rooms/default/log").data
    assert copy == (origin.data / "default.camlog").read_bytes() and len(copy) > 3 << 20


def test_a_joiner_is_told_when_the_edge_cannot_reach_nats(site):
    seeded(site)
    site.nats.kill()
    edge = site.edge()
    assert "has not yet caught up" in edge.run("get", status=1).stderr
    assert "has not yet caught up" in read_room(edge, status=503)["error"]
    assert as_json(request(edge, "/healthz")) == {"status": "ok", "nats": "disconnected"}
    site.nats.start()
    wait_until_level(edge)
    assert as_json(request(edge, "/healthz"))["nats"] == "connected"
    assert edge.get()["rev"] == 1


def test_a_write_at_an_edge_is_refused_on_every_route(site):
    origin, edge = seeded(site), site.edge("--osc", "127.0.0.1:0")
    for command in "set main fov=10", "take main", "mark m", "reset":
        assert "is an edge, and is read-only" in edge.run(*command.split(), status=1).stderr
    assert "read-only" in post(edge, {"mark": "m"}, room="other", status=403)["error"]
    subprocess.run(["oscsend", *edge.ready[1].split()[-1].split(":"), "/camsync/default/main/fov",
                    "f", "10"], check=True)
    wait_for(lambda: metrics(edge)['camsync_refusals_total{cause="read_only"}'] == 6, "refusals")
    wait_for(lambda: "read-only" in edge.diagnostics(), "the OSC refusal to be reported")
    assert origin.get()["rev"] == edge.get()["rev"] == 1
    assert not list(edge.data.iterdir())


def test_an_edge_checks_tokens_and_enforces_their_delay(site, tmp_path):
    key = make_key(tmp_path / "key")
    director, viewer = make_token(key, "director"), make_token(key, "viewer")
    origin, edge = site.origin("--key", key), site.edge("--key", key)
    origin.run("set", "main", "fov=30", "--token", director)
    wait_until_level(origin)
    assert "needs a token" in edge.run("get", status=1).stderr
    assert edge.get("--token", viewer)["rev"] == 1
    assert edge.get("--token", make_token(key, "viewer", "--min-delay", 200))["cameras"] == {}
    watcher = site.watch(edge, "--token", make_token(key, "viewer", "--min-delay", 2))
    watcher.until(camera="main")
    sent = time.monotonic()
    stamp = post(origin, {"mark": "secret"}, token=director)["t"]
    post(origin, {"reset": True}, token=director)
    assert watcher.until(mark="secret")["t"] == stamp and time.monotonic() - sent > 1.9
    watcher.until(reset=True)


def test_a_delayed_joiner_is_given_the_room_as_it_was_before_later_snapshots(site, tmp_path):
    origin = site.origin("--max-rate", 1000000)
    origin.run("set", "main", "fov=30")
    wait_for(lambda: origin.get()["time"] > 3, "three seconds of room time")
    origin.run("set", "main", "fov=90")
    origin.run("replay", write_sheet(tmp_path / "sheet", 5000), "--speed", "max")
    edge = site.edge()
    edge.get()
    delay = origin.get()["time"] - 0.5
    with running("follow", "--server", edge.address, "--delay", delay) as follow:
        assert read_until(follow, lambda pose: True)[0]["fov"] == 30


def test_origins_share_a_stream_and_any_room_name_stays_its_own(site):
    names = ["a.b", "a", "*", ">", "a b", "a%2Eb", "финал"]
    origins, edge = (site.origin(), site.origin()), site.edge()
    for n, name in enumerate(names):
        origins[n % 2].run("set", "main", f"fov={n + 1}", "--room", name)
    for origin in origins:
        wait_until_level(origin)
    assert [edge.get("--room", name)["cameras"]["main"]["fov"] for name in names] == \
        list(range(1, len(names) + 1))


def test_a_second_origin_of_a_room_stands_by_until_the_first_has_gone(site):
    first, second, edge = seeded(site), site.origin(), site.edge()
    second.run("set", "rival")
    wait_for(lambda: "another daemon is publishing" in second.diagnostics(), "the warning")
    assert list(edge.get()["cameras"]) == ["main"]
    first.stop()
    wait_for(lambda: list(edge.get()["cameras"]) == ["main", "rival"], "the second to take over")


def test_the_origin_sends_the_same_whether_the_edges_have_3_viewers_or_30(site):
    origin, edges = seeded(site), [site.edge() for _ in range(3)]
    for each in 1, 9:
        for watcher in [site.watch(edge) for edge in edges * each]:
            watcher.until(camera="main")
        wait_until_level(origin)
        before = metrics(origin)
        for n in range(20):
            rev = post(origin, {"mark": str(n)})["rev"]
            wait_until_level(origin)
        for watcher in site.watchers:
            watcher.until(rev=rev)
        after = metrics(origin)
        assert after["camsync_nats_messages_total"] - before["camsync_nats_messages_total"] == 20
        assert after["camsync_viewers"] == 0
        assert after["camsync_sent_bytes_total"] == before["camsync_sent_bytes_total"]


def test_a_password_works_and_is_never_printed(tmp_path):
    with Site(tmp_path, "-js", "--user", "cam", "--pass", "hunter2") as site:
        address = f"127.0.0.1:{site.nats.port}"
        wrong = site.origin(url=f"nats://cam:hunter3@{address}")
        right = site.origin(url=f" NATS://cam:hunter2@{address}/ ")
        wait_until_level(right)
        wait_for(lambda: "Authentication" in wrong.diagnostics(), "the refusal")
        assert "hunter" not in wrong.diagnostics() + right.diagnostics()
        assert not nats_metric(wrong, "connected")


@pytest.mark.parametrize("flags, login", [(["--user", "cam", "--pass", "p%41x"], "cam:p%41x"),
                                          (["--auth", "t%41@x"], "t%41@x")])
def test_a_password_or_a_token_goes_as_it_is_typed(tmp_path, flags, login):
    with Site(tmp_path, "-js", *flags) as site:
        wait_until_level(site.origin(url=f"nats://{login}@127.0.0.1:{site.nats.port}"))


def test_tls_needs_a_certificate_that_the_daemon_trusts(tmp_path):
    certificate, key = tmp_path / "certificate", tmp_path / "key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                    "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-out", certificate,
                    "-keyout", key], check=True, capture_output=True)
    with Site(tmp_path, "-js", "--tls", "--tlscert", certificate, "--tlskey", key) as site:
        url, trust = f"tls://localhost:{site.nats.port}", {"SSL_CERT_FILE": certificate}
        origin, edge = site.origin(url=url, env=trust), site.edge(url=url, env=trust)
        origin.run("set", "main")
        wait_until_level(origin)
        assert edge.get()["rev"] == 1
        wary = site.origin(url=url)
        wait_for(lambda: "SSL Error" in wary.diagnostics(), "the refusal")


def test_the_first_of_several_servers_that_answers_is_used(site):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        wait_until_level(site.origin(url=f"127.0.0.1:{closed.getsockname()[1]}, {site.nats.url}"))


def test_a_server_without_jetstream_is_named_as_the_cause(tmp_path):
    with Site(tmp_path) as site:
        origin = site.origin()
        wait_for(lambda: "nats-server with -js" in origin.diagnostics(), "the warning")


@pytest.mark.parametrize("flags, cause", [
    (["--edge"], "--edge needs --nats"),
    (["--nats", "http://cam:hunter2@127.0.0.1"], "nats:// or tls://"),
    (["--nats", "nats://cam:hunter2@"], "needs a host"),
    (["--nats", "nats://cam:hunter2@127.0.0.1:99999"], "port"),
    (["--nats", "nats://cam:hunter2,x@127.0.0.1"], "a comma or a space in its password"),
    (["nats://cam:hunter2@127.0.0.1"], "did you mean --nats"),
    (["hunter2@127.0.0.1"], "no flag before it"),
    (["--nats nats://cam:hunter2@127.0.0.1"], "did you mean --nats"),
    (["--http", "nats://cam:hunter2@127.0.0.1:4222"], "no user or password"),
    (["--nats", ","], "no URL")])
def test_bad_flags_are_refused_without_repeating_a_password(tmp_path, flags, cause):
    said = camsyncd("--listen", "127.0.0.1:0", "--data", tmp_path, *flags, status=2).stderr
    assert cause in said and "hunter2" not in said
