"""What a show needs of OSC: marks, copies, blends, rewinds, patterns, the tally, and limits."""

import socket
import struct
import subprocess
import time

import pytest

from osc import Controller, bundle, encode
from programs import BUILD, camsync, json_lines, wait_for

OSC = ("--osc", "127.0.0.1:0")


@pytest.fixture
def desk(start_daemon):
    return Controller(start_daemon(*OSC))


def cues(desk, rev):
    desk.room_at(rev)
    lines = json_lines(camsync("log", desk.daemon.data / "default.camlog").stdout)
    return [{key: value for key, value in line.items() if key not in ("rev", "by")}
            for line in lines]


def wait_for_warning(desk, text):
    wait_for(lambda: text in desk.daemon.diagnostics(), text)


def test_a_mark_may_name_players_by_id_or_by_name(desk):
    desk.daemon.run("roster", "7=Ada")
    desk.send("/camsync/default/mark", "ssi", "goal", "ada", 3)
    mark = cues(desk, 2)[-1]
    assert (mark["mark"], mark["players"]) == ("goal", [7, 3])


def test_a_parameter_blends_over_the_seconds_that_follow_its_value(desk):
    desk.send("/camsync/default/main/anchor/blend", "ffff", 1, 2, 3, 1.5)
    desk.send("/camsync/default/main/weights", "fi", 2.5, 1)
    blend, weights = cues(desk, 2)
    assert (blend["set"], blend["blend"]) == ({"anchor": [1, 2, 3]}, 1.5)
    assert weights["set"] == {"weights": [2.5, 1]}


def test_a_copy_takes_every_setting_even_one_from_earlier_in_its_bundle(desk):
    desk.daemon.run("set", "main", "roll=20", "distance=9")
    desk.send_bytes(bundle(encode("/camsync/default/preset/fov", "f", 25),
                           encode("/camsync/default/copy", "ssf", "preset", "main", 2)))
    assert cues(desk, 3)[-1]["blend"] == 2
    cameras = desk.room_at(3)["cameras"]
    assert cameras["main"] == cameras["preset"]
    assert (cameras["main"]["fov"], cameras["main"]["roll"]) == (25, 0)


def test_a_rewind_starts_at_a_game_time_or_seconds_ago_or_before_a_mark(desk):
    desk.send("/camsync/default/mark", "s", "goal")
    desk.send("/camsync/default/rewind", "f", 122.5)
    desk.send("/camsync/default/rewind", "ff", -5, 4)
    desk.send("/camsync/default/rewind", "sfff", "goal", 60, 0.5, 3)
    mark, at_time, ago, at_mark = cues(desk, 4)
    assert (at_time["rewind"], at_time["speed"]) == (122.5, 1)
    assert (ago["rewind"], ago["for"]) == (pytest.approx(ago["t"] - 5), 4)
    assert (at_mark["rewind"], at_mark["speed"]) == (pytest.approx(mark["t"] - 3), 0.5)
    assert "rewind" in desk.room_at(4)
    desk.send("/camsync/default/live", "i", 0)
    desk.send("/camsync/default/live", "i", 1)
    assert "rewind" not in desk.room_at(5)


@pytest.mark.parametrize("pattern, reached", [
    ("*", {"cam1", "cam2", "cam10", "close up"}), ("cam?", {"cam1", "cam2"}),
    ("cam[!1]", {"cam2"}), ("cam[0-1]*", {"cam1", "cam10"}), ("{cam2,cam10}", {"cam2", "cam10"}),
    ("close%20*", {"close up"}), ("%2A", {"*"}), ("cam[", {"cam["})])
def test_a_pattern_reaches_the_cameras_that_it_matches_and_makes_none(desk, pattern, reached):
    names = ["cam1", "cam2", "cam10", "close%20up"]
    desk.send_bytes(bundle(*(encode(f"/camsync/default/{name}/yaw", "i", 1) for name in names)))
    desk.send(f"/camsync/default/{pattern}/fov", "f", 30)
    cameras = desk.room_at(4 + len(reached))["cameras"]
    assert {name for name in cameras if cameras[name]["fov"] == 30} == reached
    assert set(cameras) == {"cam1", "cam2", "cam10", "close up"} | reached


def test_a_pattern_also_matches_rooms_and_parameters(desk):
    for room in ("stage1", "stage2", "foyer"):
        desk.daemon.run("set", "main", "fov=50", "--room", room)
    desk.send("/cam*/stage?/main/margin_{left,right}", "f", 0.25)
    for room in ("stage1", "stage2"):
        main = desk.room_at(2, room)["cameras"]["main"]
        assert (main["margin_left"], main["margin_right"], main["margin_top"]) == (0.25, 0.25, 0)
    desk.room_at(1, "foyer")


def test_a_message_with_no_type_tags_has_no_arguments(desk):
    desk.daemon.run("set", "main", "fov=50")
    desk.daemon.run("set", "wide", "fov=90")
    desk.send_bytes(b"/camsync/default/wide/take\0\0")
    assert desk.room_at(3)["program"] == "wide"
    desk.send_bytes(b"/camsync/default/wide/fov\0\0\0" + struct.pack(">f", 30))
    wait_for_warning(desk, "arguments with no type tags")


@pytest.mark.parametrize("message, cause", [
    (["/camsync/default/*/fov", "f", 30], "the pattern matches nothing"),
    (["/camsync/default/*a*a*a*a/fov", "f", 30], "at most 3 of * and {}"),
    (["/camsync/default/main/fov/blend", "f", 30], "the value, and then the seconds"),
    (["/camsync/default/copy", "ss", "lost", "main"], 'there is no camera "lost"'),
    (["/camsync/default/rewind", "s", "goal"], 'there is no mark "goal"'),
    (["/camsync/default/rewind", "fff", -5, 2, -1], "speed must be from 0"),
    (["/camsync/default/mark"], "mark needs a name")])
def test_a_mistaken_command_is_reported_and_changes_nothing(desk, message, cause):
    desk.send(*message)
    wait_for_warning(desk, cause)
    desk.room_at(0)


def test_osc_can_be_confined_to_a_room_and_a_role(start_daemon):
    desk = Controller(start_daemon(*OSC, "--osc-room", "show", "--osc-role", "operator"))
    desk.send("/camsync/default/main/fov", "f", 30)
    desk.send("/camsync/*/main/fov", "f", 30)
    desk.send("/camsync/show/take", "s", "main")
    wait_for_warning(desk, 'for room "show"')
    wait_for_warning(desk, "an operator cannot take a camera")
    desk.room_at(0)
    assert desk.room_at(1, "show")["cameras"]["main"]["fov"] == 30


def test_over_the_rate_a_fader_makes_fewer_steps_and_ends_where_it_was_left(start_daemon):
    desk = Controller(start_daemon(*OSC, "--max-rate", "10"))
    heads = [encode(f"/camsync/default/{camera}/yaw", "i", 0)[:-4] for camera in "ab"]
    began = time.monotonic()
    for yaw in range(1, 101):
        for head in heads:
            desk.send_bytes(head + struct.pack(">i", yaw))
    desk.send("/camsync/default/take", "s", "b")
    wait_for(lambda: desk.daemon.get()["program"] == "b", "the take")
    room = desk.daemon.get()
    assert [camera["yaw"] for camera in room["cameras"].values()] == [100, 100]
    assert room["rev"] <= 11 + 10 * (time.monotonic() - began)


class Surface:
    """A control surface: the last value that it has heard at each address."""

    def __init__(self, link):
        self.link, self.heard = link, {}
        link.bind(("127.0.0.1", 0))
        link.settimeout(10)
        self.port = link.getsockname()[1]

    def hear(self, **wanted):
        """Keys are the end of an address, with _ for /."""
        wanted = {f"/camsync/default/{key.replace('_', '/')}": wanted[key] for key in wanted}
        deadline = time.monotonic() + 10
        while not wanted.items() <= self.heard.items():
            assert time.monotonic() < deadline, self.heard
            address, _, rest = self.link.recv(2048).partition(b",")
            self.heard[address.rstrip(b"\0").decode()] = (
                struct.unpack(">i", rest[3:])[0] if rest[:1] == b"i"
                else rest[3:].rstrip(b"\0").decode())


@pytest.fixture
def surface():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
        yield Surface(link)


def test_the_tally_follows_cuts_blends_scheduled_takes_and_rewinds(start_daemon, surface):
    desk = Controller(start_daemon(*OSC, "--osc-tally", f"127.0.0.1:{surface.port}"))
    surface.hear(program="", rewinding=0)
    desk.daemon.run("set", "main", "fov=50")
    desk.daemon.run("set", "wide", "fov=90")
    surface.hear(program="main", main_tally=1, wide_tally=0)
    desk.daemon.run("take", "wide", "--in", 0.3, "--blend", 1)
    surface.hear(program="wide", main_tally=1, wide_tally=1)
    surface.hear(main_tally=0, wide_tally=1)
    desk.send("/camsync/default/rewind", "ff", -5, 0.5)
    surface.hear(rewinding=1)
    surface.hear(rewinding=0)
    desk.daemon.run("reset")
    surface.hear(program="", wide_tally=0)


def test_a_surface_may_ask_for_the_tally(desk, surface):
    desk.daemon.run("set", "close up", "fov=20")
    desk.send("/camsync/default/tally", "i", surface.port)
    surface.hear(program="close up", **{"close%20up_tally": 1})


def test_a_tally_with_no_osc_socket_is_refused_at_the_start(tmp_path):
    result = subprocess.run([BUILD / "bin/camsyncd", "--osc-tally", "127.0.0.1:9"], cwd=tmp_path,
                            capture_output=True, text=True, timeout=10)
    assert result.returncode == 2
    assert "--osc-tally needs --osc" in result.stderr
