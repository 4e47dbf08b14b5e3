"""Steps of the daemon's wall clock, made with libfaketime."""

import glob
import os
import signal

import pytest

from keys import make_key, make_token
from programs import wait_for
from web import HTTP, metrics, post, read_room

LIBRARIES = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
pytestmark = pytest.mark.skipif(not LIBRARIES, reason="libfaketime is not installed")


class WallClock:
    def __init__(self, folder):
        self.path = folder / "faketime"
        self.step_to(0)
        self.env = {"LD_PRELOAD": LIBRARIES[0], "FAKETIME_TIMESTAMP_FILE": str(self.path),
                    "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1",
                    "NO_FAKE_STAT": "1",
                    "ASAN_OPTIONS": os.getenv("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}

    def step_to(self, seconds):
        draft = self.path.with_suffix(".new")
        draft.write_text(f"{seconds:+d}\n")
        draft.replace(self.path)


@pytest.fixture
def clock(tmp_path):
    return WallClock(tmp_path)


def wait_until_unloaded(daemon):
    wait_for(lambda: metrics(daemon)["camsync_rooms"] == 0, "the room to leave memory")


def test_a_step_back_undoes_nothing_and_is_reported(start_daemon, clock):
    daemon = start_daemon(*HTTP, env=clock.env)
    post(daemon, {"camera": "main", "set": {"fov": 40}})
    post(daemon, {"in": 1, "camera": "main", "set": {"fov": 80}})
    wait_until_unloaded(daemon)
    before = read_room(daemon)
    clock.step_to(-3600)
    for restart in False, True:
        if restart:
            daemon.stop(signal.SIGKILL)
            daemon.start()
        wait_until_unloaded(daemon)
        room = read_room(daemon)
        assert before["time"] < room["time"] < before["time"] + 60
        assert room["cameras"]["main"]["fov"] == 80
        before = room
    assert daemon.diagnostics().count("the wall clock has stepped by -3600.0 s") == 1


def test_a_step_forward_shows_a_delayed_token_nothing_early(start_daemon, clock, tmp_path):
    key = make_key(tmp_path / "key")
    daemon = start_daemon(*HTTP, "--key", key, env=clock.env)
    post(daemon, {"camera": "main", "set": {"fov": 40}}, token=make_token(key, "director"))
    daemon.stop()
    clock.step_to(600)
    daemon.start()
    assert read_room(daemon, token=make_token(key, "viewer", "--min-delay", 300))["rev"] == 0
    assert "stepped by +600.0 s" in daemon.diagnostics()


@pytest.mark.parametrize("step, least, most", [(-3600, 60, 120), (600, 600, 660)])
def test_after_a_reboot_the_room_clock_follows_the_wall_but_never_back(
        start_daemon, clock, step, least, most):
    daemon = start_daemon(*HTTP, env=clock.env)
    post(daemon, {"mark": "start"})
    daemon.stop()
    try:
        saved = os.getxattr(daemon.data, "user.camsync.clock")
        os.setxattr(daemon.data, "user.camsync.clock", b"x" + saved[1:])
    except OSError:
        (daemon.data / ".camclock").write_bytes(b"x" + (daemon.data / ".camclock").read_bytes()[1:])
    clock.step_to(step)
    daemon.start()
    assert least - 10 < read_room(daemon)["time"] < most
