"""Release 1's games, command and daemon, each with today's other side."""

import contextlib
import json

import pytest

import pinned
import programs
from building import run
from cues import cue, read_until, running, write_lines
from keys import make_key, make_token
from programs import BUILD, camsync, json_lines, wait_for
from released import build_release1, compile_game


@pytest.fixture
def using(monkeypatch):
    """Within `with using("release 1")`, the helpers start that release's programs."""
    builds = {"release 1": build_release1(), "today": BUILD}

    @contextlib.contextmanager
    def use(release):
        with monkeypatch.context() as patch:
            patch.setattr(programs, "BUILD", builds[release])
            patch.setattr("cues.BUILD", builds[release])
            yield
    return use


def within(old, new):
    """Whether `new` has all that `old` has: today's output may have more keys."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_an_old_game_gets_the_pinned_poses_from_todays_library(tmp_path):
    poses = pinned.from_api(compile_game("pinned_show", tmp_path),
                            env={"LD_LIBRARY_PATH": BUILD / "lib"})
    for camera, rows in pinned.reference("api").items():
        assert not pinned.differences(poses[camera], rows), camera


def test_every_released_struct_works_at_its_released_size(tmp_path, daemon):
    daemon.run("mark", "start")
    game = compile_game("released_structs", tmp_path)
    then, now = (run(game, daemon.address, env={"LD_LIBRARY_PATH": build / "lib"})
                 for build in (build_release1(), BUILD))
    assert now == then
    assert "take main at 0.250\nroom default at rev 1, delay 0.1\n" in now


def direct_a_show(daemon, *flags):
    """Uses every kind of change that release 1 has."""
    def order(*arguments):
        return daemon.run(*arguments, *flags).stdout

    order("replay", pinned.SHOW, "--speed", "max")
    order("set", "still", "anchor=1,2,3", "distance=4", "pitch=0", "fov=33")
    order("copy", "still", "spare")
    order("set", "spare", "target=Ada", "--blend", 0.1)
    order("remove", "lost")
    order("take", "spare", "--in", 600)
    order("cancel", json.loads(order("get"))["rev"])
    order("take", "still")
    order("mark", "end")


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("client, server", [("release 1", "today"), ("today", "release 1")])
def test_a_client_directs_and_views_through_the_other_releases_daemon(
        tmp_path, start_daemon, using, client, server, sealed):
    key = make_key(tmp_path / "key")
    with using(server):
        daemon = start_daemon(*(["--key", key] if sealed else []))
    with using(client):
        flags = ["--token", make_token(key, "director")] if sealed else []
        daemon.run("set", "first", "fov=50", *flags)
        with running("watch", "--for", 100, "--server", daemon.address, *flags) as watch:
            read_until(watch, lambda cue: cue.get("camera") == "first")
            direct_a_show(daemon, *flags)
            seen = read_until(watch, lambda cue: cue.get("mark") == "end")
        pose = json_lines(daemon.run("follow", "--for", 0.5, *flags).stdout)[-1]
    assert (pose["position"], pose["fov"]) == ([1, 2, 7], 33)
    changes = [cue for cue in seen if not cue.get("snapshot")]
    assert changes == json_lines(camsync("log", daemon.data / "default.camlog").stdout)[1:]
    with using("release 1"):
        then = daemon.get(*flags)
    now = daemon.get(*flags)
    for key in "rev", "program", "cameras", "rails", "roster":
        assert within(then[key], now[key]), key


def test_a_log_that_release_1_wrote_opens_whole(start_daemon, using):
    with using("release 1"):
        daemon = start_daemon()
        direct_a_show(daemon)
        then = daemon.get()
        daemon.finish()
        log = daemon.data / "default.camlog"
        cues = camsync("log", log).stdout
    printed = camsync("log", log)
    assert (printed.stdout, printed.stderr) == (cues, "")
    daemon = start_daemon()
    now = daemon.get()
    for key in "rev", "program", "cameras", "rails", "roster":
        assert within(then[key], now[key]), key
    daemon.run("mark", "later")
    assert len(json_lines(camsync("log", log).stdout)) == then["rev"] + 1
    assert "warning" not in daemon.diagnostics()


def test_an_old_viewer_passes_over_all_that_is_new(tmp_path, daemon, using):
    """One is there as each new record arrives, and another joins later, from a snapshot."""
    (tmp_path / "floor.obj").write_text("v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n")
    track = pinned.write_track(tmp_path)
    sheet = write_lines(
        tmp_path / "new.jsonl",
        cue(0, "new", mode="toward", look_at=2, group=[1, 2], weights=[2, 1], avoid_style="steer"),
        cue(0, "eye", mode="eye", target=1),
        cue(0, keep_in=0.5, aperture=2.8, yaw=90, blend=0.1),
        {"t": 0, "mark": "frag", "players": [1, 2]})
    daemon.run("set", "main", "anchor=1,2,3", "distance=4", "pitch=0")
    daemon.run("take", "main")
    server = "--server", daemon.address
    with contextlib.ExitStack() as stack:
        with using("release 1"):
            early = stack.enter_context(running("follow", "--fps", 10, "--for", 100, *server))
        read_until(early, lambda pose: pose["camera"] == "main")
        daemon.run("level", tmp_path / "floor.obj")
        stack.enter_context(running("feed", "--track", track, "--loop", *server))
        wait_for(lambda: "game_time" in daemon.get(), "the clock to be tied")
        daemon.run("replay", sheet, "--speed", "max")
        daemon.run("key", "move", "--camera", "main")
        daemon.run("rewind", "--from", -0.1, "--speed", 0)
        daemon.run("set", "main", "fov=33")
        with using("release 1"):
            late = json_lines(daemon.run("follow", "--for", 0.5).stdout)[-1]
        assert (late["position"], late["fov"]) == ([-3, 2, 3], 33)
        daemon.run("live")
        daemon.run("set", "main", "fov=44")
        assert read_until(early, lambda pose: pose["fov"] == 44)[-1]["position"] == [-3, 2, 3]
        early.terminate()
        assert early.stderr.read() == ""
