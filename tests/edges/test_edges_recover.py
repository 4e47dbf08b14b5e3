"""NATS, an edge and the origin are killed in turn, under three edges with a viewer each."""

import os
import signal

import pytest

from audience import Site, nats_metric, wait_until_level
from cues import cue, write_lines
from keys import make_key, make_token
from programs import camsync, json_lines, wait_for
from running import running, write_sheet
from web import metrics, post

pytestmark = pytest.mark.slow


class Show:
    def __init__(self, site):
        self.site, self.nats, self.origin = site, site.nats, site.origin("--max-rate", 1000000)
        self.origin.run("set", "main")
        wait_until_level(self.origin)
        self.edges = [site.edge() for _ in range(3)]
        self.watchers = [site.watch(edge) for edge in self.edges]
        for watcher in self.watchers:
            watcher.until(camera="main")
        self.log = self.origin.data / "default.camlog"

    def write(self, count=50):
        for n in range(count):
            post(self.origin, {"camera": "main", "set": {"yaw": n}})

    def arrive(self, mark):
        post(self.origin, {"mark": mark})
        for watcher in self.watchers:
            watcher.until(mark=mark)

    def assert_all_have_the_log(self):
        """Each revision once, in order, and none by way of a snapshot."""
        self.arrive("end")
        logged = json_lines(camsync("log", self.log).stdout)
        for watcher in self.watchers:
            assert watcher.changes() == logged[1:]


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, "-js") as started:
        yield started


@pytest.fixture
def show(site):
    return Show(site)


def test_edges_catch_up_after_nats_is_killed(show):
    for _ in range(2):
        show.write()
        show.nats.kill()
        show.write()
        wait_for(lambda: not nats_metric(show.origin, "connected"), "the loss to be seen")
        assert nats_metric(show.origin, "rooms_behind") == 1
        show.nats.start()
        show.write()
        show.arrive("back")
    show.assert_all_have_the_log()


def test_edges_catch_up_after_nats_comes_back_empty(show):
    show.write()
    show.nats.kill()
    show.nats.wipe()
    show.write()
    show.nats.start()
    show.assert_all_have_the_log()


def test_the_origin_takes_changes_while_nats_is_frozen(show, tmp_path):
    show.nats.process.send_signal(signal.SIGSTOP)
    show.origin.run("replay", write_sheet(tmp_path / "sheet", 3000), "--speed", "max")
    wait_for(lambda: not nats_metric(show.origin, "connected"), "the origin to give up", 40)
    show.write()
    assert show.origin.get()["rev"] == 3051
    show.nats.process.send_signal(signal.SIGCONT)
    show.assert_all_have_the_log()


def test_a_killed_edges_viewer_resumes_where_it_was(show):
    for edge in show.edges:
        show.write()
        edge.stop(signal.SIGKILL)
        show.write()
        edge.start()
    show.assert_all_have_the_log()


def test_edges_catch_up_after_the_origin_is_killed(show):
    for _ in range(3):
        show.write()
        show.origin.stop(signal.SIGKILL)
        show.origin.start()
    show.assert_all_have_the_log()


def test_nothing_is_lost_or_doubled_when_all_are_killed_in_the_midst_of_a_drag(show, tmp_path):
    sheet = write_lines(tmp_path / "drag", *(cue(n / 200, height=n / 1000) for n in range(2000)))
    with running(show.origin, "replay", sheet) as replay:
        for rev, victim in (100, show.nats), (500, show.origin), (900, show.edges[0]):
            show.watchers[0].until(rev=rev)
            victim.process.kill()
            victim.process.wait()
            victim.start()
        assert replay.wait(60) == 0
    show.assert_all_have_the_log()


def test_an_origin_killed_while_nats_is_down_publishes_rooms_that_it_never_opens_again(show):
    show.nats.kill()
    show.write()
    rev = post(show.origin, {"mark": "unsent"})["rev"]
    post(show.origin, {"camera": "lone", "set": {}}, room="other")
    show.origin.stop(signal.SIGKILL)
    show.nats.start()
    show.origin.start()
    wait_until_level(show.origin)
    show.origin.stop()
    for watcher in show.watchers:
        watcher.until(mark="unsent")
        assert [each["rev"] for each in watcher.changes()] == list(range(2, rev + 1))
    assert list(show.edges[0].get("--room", "other")["cameras"]) == ["lone"]


def test_resets_while_nats_is_down_reach_the_edges(show):
    show.nats.kill()
    for name in "second", "third":
        show.write()
        show.origin.run("reset")
        show.origin.run("set", name)
    show.nats.start()
    for edge, watcher in zip(show.edges, show.watchers):
        watcher.until(camera="third")
        assert list(edge.get()["cameras"]) == ["third"]
    show.arrive("after")


def test_a_hole_in_the_stream_is_filled_by_the_origin(show):
    edge = show.edges[0]
    edge.stop(signal.SIGKILL)
    for _ in range(2):
        show.write(3)
        wait_until_level(show.origin)
    assert show.nats.ask("$JS.API.STREAM.MSG.DELETE.CAMSYNC", {"seq": 2})["success"]
    edge.start()
    show.assert_all_have_the_log()


def test_an_edge_says_so_when_it_can_only_go_on_from_a_later_snapshot(show, tmp_path):
    edge = show.edges[0]
    edge.process.send_signal(signal.SIGSTOP)
    show.nats.kill()
    show.nats.start()
    show.origin.run("replay", write_sheet(tmp_path / "sheet", 5000), "--speed", "max")
    wait_until_level(show.origin)
    show.origin.stop()
    assert show.nats.ask("$JS.API.STREAM.MSG.DELETE.CAMSYNC", {"seq": 2})["success"]
    edge.process.send_signal(signal.SIGCONT)
    show.watchers[0].until(rev=5001)
    assert "are not to be had from NATS" in edge.diagnostics()


def test_a_delayed_viewer_gets_the_end_of_an_epoch_that_was_reset_while_nats_was_down(site):
    key = make_key(site.folder / "key")
    director = make_token(key, "director")
    origin, edge = site.origin("--key", key), site.edge("--key", key)
    post(origin, {"camera": "main", "set": {}}, token=director)
    wait_until_level(origin)
    watcher = site.watch(edge, "--token", make_token(key, "viewer", "--min-delay", 8))
    wait_for(lambda: metrics(edge)["camsync_viewers"], "the viewer to join")
    site.nats.kill()
    for change in {"mark": "last"}, {"reset": True}, {"camera": "next", "set": {}}:
        post(origin, change, token=director)
    site.nats.start()
    assert watcher.until(mark="last")["rev"] == 2
    watcher.until(camera="next")


def test_edges_give_up_records_that_the_origin_lost_with_a_torn_tail(show):
    show.write(3)
    size = show.log.stat().st_size
    post(show.origin, {"camera": "lost", "set": {}})
    show.arrive("seen")
    show.origin.stop(signal.SIGKILL)
    os.truncate(show.log, size + 3)
    show.origin.start()
    for name in "kept", "also", "too":
        post(show.origin, {"camera": name, "set": {}})
    for edge, watcher in zip(show.edges, show.watchers):
        watcher.until(camera="too")
        assert edge.get()["cameras"] == show.origin.get()["cameras"]
        assert list(edge.get()["cameras"]) == ["main", "kept", "also", "too"]


def test_a_quiet_room_that_the_stream_has_dropped_is_published_again_for_a_new_edge(show):
    show.write()
    show.arrive("before")
    assert show.nats.ask("$JS.API.STREAM.PURGE.CAMSYNC", {"keep": 1})["purged"] > 0
    assert show.site.edge().get()["rev"] == 52
    assert show.nats.ask("$JS.API.STREAM.PURGE.CAMSYNC", {})["purged"] > 0
    assert show.site.edge().get()["rev"] == 52
    assert show.nats.ask("$JS.API.STREAM.DELETE.CAMSYNC")["success"]
    show.assert_all_have_the_log()


def test_edges_follow_a_room_whose_log_is_moved_away(show):
    show.write(3)
    show.log.rename(show.site.folder / "moved")
    show.write(3)
    for watcher in show.watchers:
        watcher.until(reset=True)
    show.arrive("after")
    for edge in show.edges:
        assert {**edge.get(), "time": 0} == {**show.origin.get(), "time": 0}


def test_retention_spares_a_log_until_it_is_published(site):
    origin = site.origin("--retain-age", "1s")
    post(origin, {"camera": "main", "set": {}})
    wait_until_level(origin)
    site.nats.kill()
    post(origin, {"camera": "unsent", "set": {}})
    wait_for(lambda: not metrics(origin)["camsync_rooms"], "the room to leave memory")
    archive = origin.data / "default.camlog.20260131T235959Z-001.reset"
    archive.touch()
    wait_for(lambda: not archive.exists(), "a sweep of files younger than the log")
    assert (origin.data / "default.camlog").exists()
    site.nats.start()
    wait_for(lambda: not os.listdir(origin.data), "the log to expire")
    assert list(site.edge().get()["cameras"]) == ["main", "unsent"]


def test_an_origin_that_is_stopped_first_publishes_its_last_changes(site):
    origin = site.origin()
    wait_until_level(origin)
    site.nats.process.send_signal(signal.SIGSTOP)
    for room in "abc":
        post(origin, {"camera": "main", "set": {}}, room=room)
    origin.process.terminate()
    wait_for(lambda: "stopping" in origin.diagnostics(), "the signal to be seen")
    site.nats.process.send_signal(signal.SIGCONT)
    assert origin.process.wait(20) == 0 and "may lack" not in origin.diagnostics()
    edge = site.edge()
    assert [edge.get("--room", room)["rev"] for room in "abc"] == [1, 1, 1]


def test_an_origin_that_is_stopped_without_nats_says_what_is_left(site):
    origin = site.origin()
    site.nats.kill()
    post(origin, {"camera": "main", "set": {}})
    assert origin.stop() == 0
    assert "NATS may lack the last changes of 1 room " in origin.diagnostics()
