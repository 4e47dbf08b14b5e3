"""OSC from liblo's own oscsend, against a real daemon."""

from pathlib import Path

import pytest

from osc import Controller, bundle, encode
from programs import camsync, json_lines, wait_for


@pytest.fixture
def desk(start_daemon):
    return Controller(start_daemon("--osc", "127.0.0.1:0"))


def test_every_type_of_argument_sets_a_parameter(desk):
    cases = [("yaw", ["i", 45], 45), ("pitch", ["f", 12.3], 12.3), ("fov", ["d", 50.5], 50.5),
             ("distance", ["s", "4.5"], 4.5), ("bone", ["s", "Chest"], "chest"),
             ("mode", ["i", 1], "world"), ("target", ["f", 7], 7),
             ("fallback", ["h", 2**60 + 1], str(2**60 + 1)), ("group", ["ii", 3, 4], [3, 4]),
             ("anchor", ["fif", 0.5, 1, -2], [0.5, 1, -2]), ("rail", ["s", "a,b"], "a,b"),
             ("rail_follow", ["T"], True)]
    for name, arguments, _ in cases:
        desk.send(f"/camsync/default/main/{name}", *arguments)
    camera = desk.room_at(len(cases))["cameras"]["main"]
    assert [camera[name] for name, _, _ in cases] == [value for _, _, value in cases]
    cues = json_lines(camsync("log", desk.daemon.data / "default.camlog").stdout)
    assert {cue["by"] for cue in cues} == {"osc"}


def test_a_target_may_be_a_name_on_the_roster(desk):
    desk.daemon.run("roster", "7=Ada")
    desk.send("/camsync/default/main/target", "s", "Ada")
    assert desk.room_at(2)["cameras"]["main"]["target"] == 7


def test_a_fader_covers_the_parameters_fader_range(desk):
    desk.send("/camsync/default/main/fov/fader", "f", 0.5)
    desk.send("/camsync/default/main/pitch/fader", "i", 1)
    desk.send("/camsync/default/main/mode/fader", "f", 0.3)
    desk.send("/camsync/default/main/anchor/fader", "fff", 0, 0.5, 0.75)
    camera = desk.room_at(4)["cameras"]["main"]
    assert (camera["fov"], camera["pitch"], camera["mode"]) == ((10 + 120) / 2, 90, "world")
    assert camera["anchor"] == [-20, 0, 10]


def test_a_camera_is_taken_by_name_or_by_a_buttons_press_but_not_its_release(desk):
    for camera in ("main", "wide", "2"):
        desk.send(f"/camsync/default/{camera}/yaw", "i", 0)
    desk.send("/camsync/default/take", "sf", "wide", 1.5)
    assert desk.room_at(4)["program"] == "wide"
    desk.send("/camsync/default/main/take", "f", 1)
    desk.send("/camsync/default/wide/take", "f", 0)
    assert desk.room_at(5)["program"] == "main"
    desk.send("/camsync/default/take", "i", 2)
    assert desk.room_at(6)["program"] == "2"
    assert json_lines(camsync("log", desk.daemon.data / "default.camlog").stdout)[3]["blend"] == 1.5


def test_a_bundle_changes_a_camera_in_one_step_and_at_once(desk):
    desk.send_bytes(bundle(encode("/camsync/default/main/yaw", "i", 1),
                           encode("/camsync/default/wide/fov", "i", 100),
                           bundle(encode("/camsync/default/wide/distance", "f", 9)),
                           encode("/camsync/default/take", "s", "wide")))
    room = desk.room_at(3)
    wide = room["cameras"]["wide"]
    assert (room["program"], wide["fov"], wide["distance"]) == ("wide", 100, 9)


def test_names_may_be_percent_encoded(desk):
    desk.send("/camsync/a%2Fb/close%20up/yaw", "i", 5)
    assert desk.room_at(1, "a/b")["cameras"]["close up"]["yaw"] == 5


@pytest.mark.parametrize("message, cause", [
    (["/camsync/default/main/ptich", "f", 1], "pitch"),
    (["/camsync/default/main/fov", "f", 500], "out of range"),
    (["/camsync/default/main/fov", "f", "nan"], "finite"),
    (["/camsync/default/main/fov"], "needs a value"),
    (["/camsync/default/main/fov", "m", "00900000"], "type 'm'"),
    (["/camsync/default/main/fov/fader", "f", 127], "0 to 1"),
    (["/camsync/default/main/target/fader", "f", 1], "no fader"),
    (["/camsync/default/take", "s", "nobody"], "nobody"),
    (["/1/fader1", "f", 1], "/camsync/ROOM/CAMERA/PARAMETER")])
def test_a_mistake_is_reported_and_changes_nothing(desk, message, cause):
    desk.send(*message)
    wait_for(lambda: cause in desk.daemon.diagnostics(), cause)
    assert desk.daemon.get()["rev"] == 0


def test_a_packet_cut_short_or_nested_too_deep_changes_nothing(desk):
    first = bundle(encode("/camsync/default/main/yaw", "i", 1))
    whole = bundle(encode("/camsync/default/main/yaw", "i", 1),
                   encode("/camsync/default/main/fov", "d", 20))
    for size in set(range(len(whole))) - {len(first)}:
        desk.send_bytes(whole[:size])
    for _ in range(100):
        first = bundle(first)
    desk.send_bytes(first)
    desk.send("/camsync/default/other/yaw", "i", 1)
    assert list(desk.room_at(1)["cameras"]) == ["other"]
    assert 1 <= desk.daemon.diagnostics().count("not OSC") < 50


def test_no_socket_is_bound_but_those_asked_for(desk):
    pid = desk.daemon.process.pid
    held = {str(fd.readlink()) for fd in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [line.split() for table in Path(f"/proc/{pid}/net").glob("[ut][dc]p*")
            for line in table.read_text().splitlines()[1:]]
    bound = {row[1] for row in rows if f"socket:[{row[9]}]" in held}
    ports = (desk.port, desk.daemon.address.split(":")[1])
    assert bound == {f"0100007F:{int(port):04X}" for port in ports}
