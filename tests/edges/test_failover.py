"""The origin's machine is lost, and another takes its rooms over from the stream."""

import contextlib
import signal
import socket
import time

import pytest

from audience import Nats, Site, nats_metric, wait_until_level
from osc import Controller
from programs import camsync, frozen, json_lines, wait_for
from running import write_sheet
from web import post, read_room, request

pytestmark = pytest.mark.slow


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, "-js") as started:
        yield started


def set_up_show(site, **options):
    """Returns an origin with two cameras, its edge, and a viewer there."""
    origin, edge = site.origin(**options), site.edge(**options)
    origin.run("set", "main", "fov=40")
    origin.run("set", "wide", "fov=90")
    watcher = site.watch(edge)
    watcher.until(camera="wide")
    return origin, edge, watcher


def kill(daemon):
    daemon.stop(signal.SIGKILL)


def same_room(a, b):
    return {**a.get(), "time": 0} == {**b.get(), "time": 0}


@pytest.mark.parametrize("route", ["command", "http", "osc"])
def test_a_replacement_with_an_empty_disk_makes_its_first_change_to_the_restored_room(site, route):
    first, edge, watcher = set_up_show(site)
    before = first.get()["time"]
    kill(first)
    second = site.origin("--osc", "127.0.0.1:0")
    if route == "command":
        second.run("take", "wide")
    elif route == "http":
        post(second, {"take": "wide"})
    else:
        second.ready.pop(0)
        Controller(second).send("/camsync/default/take", "s", "wide")
    take = watcher.until(take="wide", rev=3)
    assert take["t"] > before
    assert not any(cue.get("reset") for cue in watcher.cues)
    assert same_room(edge, second) and list(edge.get()["cameras"]) == ["main", "wide"]


def test_a_long_log_is_restored_whole(site, tmp_path):
    first = site.origin("--max-rate", 1000000)
    first.run("replay", write_sheet(tmp_path / "sheet", 20000), "--speed", "max")
    wait_until_level(first)
    kill(first)
    second = site.origin()
    assert read_room(second)["rev"] == 20000
    logs = [camsync("log", each.data / "default.camlog").stdout for each in (first, second)]
    assert logs[0] == logs[1]


def test_changes_made_while_nats_was_away_too_are_carried_into_the_restored_room(site):
    first, edge, watcher = set_up_show(site)
    kill(first)
    site.nats.kill()
    second = site.origin()
    post(second, {"camera": "main", "set": {"yaw": 30}})
    post(second, {"cancel": post(second, {"mark": "never", "in": 600})["rev"]})
    post(second, {"mark": "later", "in": 600})
    site.nats.start()
    watcher.until(mark="later")
    room = edge.get()
    assert (room["cameras"]["main"]["fov"], room["cameras"]["main"]["yaw"]) == (40, 30)
    assert [cue["mark"] for cue in room["scheduled"]] == ["later"]


def test_an_old_origin_stands_by_and_later_takes_the_streams_room_not_its_own(site):
    first, edge, watcher = set_up_show(site)
    site.nats.kill()
    post(first, {"camera": "unpublished", "set": {}})
    kill(first)
    site.nats.start()
    second = site.origin()
    wait_until_level(second)
    post(second, {"take": "wide"})
    watcher.until(take="wide", rev=3)

    first.start()
    assert "another daemon" in post(first, {"take": "main"}, status=503)["error"]
    post(second, {"mark": "still mine"})
    watcher.until(mark="still mine", rev=4)

    kill(second)
    wait_for(lambda: request(first, "/api/rooms/default").status == 200, "the old origin's turn")
    post(first, {"mark": "mine again"})
    watcher.until(mark="mine again", rev=5)
    assert same_room(edge, first) and list(edge.get()["cameras"]) == ["main", "wide"]
    [aside] = first.data.glob("*.displaced")
    assert json_lines(camsync("log", aside).stdout)[-1]["camera"] == "unpublished"


@pytest.mark.parametrize("marks", [[], ["only in the stream"]])
def test_an_old_origin_that_starts_while_its_replacement_is_briefly_silent_stands_by(site, marks):
    first, edge, watcher = set_up_show(site)
    kill(first)
    second = site.origin()
    second.get()
    for mark in marks:
        post(second, {"mark": mark})
    wait_for(lambda: nats_metric(second, "messages_total"), "the replacement to publish")
    wait_until_level(second)
    with frozen(second.process):
        first.start()
        wait_for(lambda: request(first, "/api/rooms/default").status == 503, "it to stand by")
    post(second, {"mark": "still mine"})
    watcher.until(mark="still mine", rev=3 + len(marks))
    assert "another daemon" in post(first, {"take": "main"}, status=503)["error"]
    assert same_room(edge, second) and not list(first.data.glob("*.displaced"))


def test_an_origin_that_was_only_frozen_cannot_fork_the_room(site):
    first, edge, watcher = set_up_show(site)
    with frozen(first.process):
        second = site.origin()
        post(second, {"take": "wide"})
        watcher.until(take="wide", rev=3)
    wait_for(lambda: request(first, "/api/rooms/default/cues", "POST", '{"mark":"fork"}',
                             headers={"Content-Type": "application/json"}).status == 503,
             "the thawed origin to refuse changes")
    post(second, {"mark": "end"})
    watcher.until(mark="end", rev=4)
    assert not any(cue.get("mark") == "fork" for cue in watcher.cues)
    assert same_room(edge, second)


def test_an_edge_that_has_lost_nats_is_not_ready_until_it_is_back(site):
    _, edge, _ = set_up_show(site)
    assert request(edge, "/readyz").status == 200
    site.nats.kill()
    wait_for(lambda: request(edge, "/readyz").status == 503, "the edge to say so")
    site.nats.start()
    wait_for(lambda: request(edge, "/readyz").status == 200, "the edge to recover")


def delete_consumer(nats):
    [consumer] = nats.ask("$JS.API.CONSUMER.NAMES.CAMSYNC")["consumers"]
    assert nats.ask(f"$JS.API.CONSUMER.DELETE.CAMSYNC.{consumer}")["success"]


def test_an_edge_asks_for_a_last_change_that_the_stream_took_and_then_lost(site):
    origin, edge, watcher = set_up_show(site)
    with frozen(edge.process):
        delete_consumer(site.nats)
        post(origin, {"mark": "lost"})
        wait_until_level(origin)
        last = site.nats.ask("$JS.API.STREAM.INFO.CAMSYNC")["state"]["last_seq"]
        assert site.nats.ask("$JS.API.STREAM.MSG.DELETE.CAMSYNC", {"seq": last})["success"]
    watcher.until(mark="lost", rev=3)
    assert same_room(edge, origin)


def test_an_edge_that_cannot_get_a_consumer_reads_the_changes_one_by_one(site):
    """A cluster gives none for a while after losing a server. Here, the limit is used up."""
    site.nats.ask("$JS.API.STREAM.CREATE.CAMSYNC",
                  {"name": "CAMSYNC", "subjects": ["camsync.log.*"], "max_consumers": 1})
    origin, edge, watcher = set_up_show(site)
    delete_consumer(site.nats)
    assert "error" not in site.nats.ask("$JS.API.CONSUMER.DURABLE.CREATE.CAMSYNC.other", {
        "stream_name": "CAMSYNC", "config": {"durable_name": "other", "ack_policy": "explicit"}})

    def direct(marks):
        for mark in marks:
            post(origin, {"mark": mark})
            origin.run("mark", mark, "--room", "between")
        watcher.until(mark=marks[-1])

    direct(["a", "b", "c"])
    direct(["d", "e"])
    assert site.nats.ask("$JS.API.CONSUMER.DELETE.CAMSYNC.other")["success"]
    wait_for(lambda: site.nats.ask("$JS.API.CONSUMER.NAMES.CAMSYNC")["consumers"], "a consumer")
    direct(["f"])
    assert [cue["mark"] for cue in watcher.cues if "mark" in cue] == list("abcdef")
    assert same_room(edge, origin)


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


@pytest.fixture
def cluster(tmp_path):
    """A site whose `servers` are a cluster of three."""
    routes = [f"nats://127.0.0.1:{port}" for port in free_ports(3)]
    flags = [("-js", "-n", f"nats{n}", "--cluster_name", "test", "--cluster", route, "--routes",
              ",".join(routes)) for n, route in enumerate(routes)]
    with Site(tmp_path, *flags[0]) as site, contextlib.ExitStack() as stack:
        site.servers = [site.nats]
        for n in 1, 2:
            site.servers.append(Nats(tmp_path / f"nats{n}", *flags[n]))
            stack.callback(site.servers[-1].kill)
        yield site


def replicas_current(server):
    with contextlib.suppress(OSError):
        cluster = server.ask("$JS.API.STREAM.INFO.CAMSYNC", seconds=1).get("cluster", {})
        return cluster.get("leader") and sum(r["current"] for r in cluster["replicas"]) == 2


def test_in_a_cluster_viewers_are_directed_again_after_losing_the_origin_and_each_server(cluster):
    """The outages are printed, not judged: they last as long as NATS's random elections do."""
    url = ",".join(server.url for server in cluster.servers)
    first, edge = cluster.origin(url=url), cluster.edge(url=url)
    wait_for(lambda: nats_metric(first, "connected") and nats_metric(edge, "connected")
             and replicas_current(cluster.nats), "a stream with three replicas", 60)
    first.run("set", "main", "fov=40")
    watcher = cluster.watch(edge)
    watcher.until(camera="main")
    watcher.patience = 120

    def seconds_to_direct(origin, mark, since):
        post(origin, {"mark": mark})
        watcher.until(mark=mark)
        return time.monotonic() - since

    kill(first)
    began, second = time.monotonic(), cluster.origin(url=url)
    outages = [seconds_to_direct(second, "replaced", began)]
    first.start()
    for n, server in enumerate(cluster.servers):
        server.kill()
        outages.append(seconds_to_direct(second, f"without {n}", time.monotonic()))
        server.start()
        wait_for(lambda: replicas_current(server), "the server to rejoin", 60)
    print("seconds until viewers were directed again:", [round(each, 1) for each in outages])
    assert not list(first.data.glob("*.displaced"))
    assert same_room(edge, second) and edge.get()["cameras"]["main"]["fov"] == 40
    assert [cue["rev"] for cue in watcher.changes()] == [2, 3, 4, 5]
