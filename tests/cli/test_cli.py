"""The command line, and the commands that change and print a live room."""

import json
import re
import signal
import socket
import subprocess

import pytest
from cues import read_until, running
from programs import BUILD, camsync, json_lines, wait_for


def test_every_command_has_help_with_an_example():
    commands = re.findall(r"^  (\w+)  +[A-Z]", camsync("--help").stdout, re.MULTILINE)
    assert {"set", "get", "take", "remove", "mark", "cancel", "reset", "watch", "follow", "solve",
            "log", "replay", "keygen", "token"} <= set(commands)
    for command in commands:
        assert f"camsync {command}" in camsync(command, "--help").stdout.split("Examples:")[1]
    assert re.fullmatch(r"camsync \d+\.\d+\.\d+\n", camsync("--version").stdout)


@pytest.mark.parametrize("arguments, cause", [
    ("", "Usage"),
    ("slove x", 'did you mean "solve"'),
    ("set", "usage: camsync set CAMERA"),
    ("set yaw=90", "name comes first"),
    ("set main yaw", "NAME=VALUE"),
    ("set main fov=40 yaww=1", 'did you mean "yaw"'),
    ("set main fov=200", "1 to 179"),
    ("set main fov=nan", "finite"),
    ("set main target=18446744073709551616", "player id"),
    ("set main --blnd 1", "did you mean --blend"),
    ("set main --blend", "needs a value"),
    ("set main --blend -1", "--blend must be"),
    ("set main --ease bouncy", "smooth, linear"),
    ("set main --turns 0.5", "whole number"),
    ("set a\x1b[2J", "control character"),
    ("take a b", 'unexpected argument "b"'),
    ("take a --fps 1", "does not take --fps"),
    ("cancel soon", "REV"),
    ("rail r 0,0,0", "2 to 256"),
    ("rail r 0,0 1,1", "X,Y,Z"),
    ("rail r", "--remove"),
    ("roster Ada", "ID=NAME"),
    ("replay x --speed 0", "--speed"),
    ("token --room r --role viewer", "--key"),
    ("token --key k --room r --role king", "viewer, operator, director"),
])
def test_bad_usage_is_refused_before_any_daemon_is_asked(arguments, cause):
    done = camsync(*arguments.split(), status=2)
    assert cause in done.stderr and "\x1b" not in done.stderr and not done.stdout


@pytest.mark.parametrize("command", ["get", "watch", "follow", "mark a"])
def test_with_no_daemon_a_command_fails_and_names_the_address(command):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert address in camsync(*command.split(), "--server", address, status=1).stderr


def test_get_shows_every_parameter_and_the_goal_of_a_blend(daemon):
    assert daemon.get()["cameras"] == {} and daemon.get()["program"] is None
    daemon.run("set", "main", "Bone=CHEST", "anchor=0,1,-2.5", f"target={2**64 - 1}", "group=3,0")
    daemon.run("set", "main", "yaw=270", "--blend=600")
    room = daemon.get()
    assert (room["room"], room["rev"], room["program"]) == ("default", 2, "main")
    main = room["cameras"]["main"]
    assert list(main) == [line.split()[0] for line in camsync("params").stdout.splitlines()]
    assert {"bone": "chest", "anchor": [0, 1, -2.5], "target": str(2**64 - 1), "group": [3, 0],
            "yaw": -90, "distance": 2.5, "fallback": "none"}.items() <= main.items()


def test_options_win_over_the_environment(daemon):
    env = {"CAMSYNC_SERVER": daemon.address, "CAMSYNC_ROOM": "one"}
    camsync("set", "a", env=env)
    camsync("--room", "two", "set", "b", env=env)
    assert [daemon.get("--room", room)["program"] for room in ("one", "two")] == ["a", "b"]


def test_a_change_that_may_come_to_nothing_is_stored_with_a_warning(daemon):
    daemon.run("rail", "front", "0,0,0", "1,0,0")
    assert not daemon.run("set", "main", "rail=front").stderr
    assert 'no rail "Front"' in daemon.run("set", "wide", "rail=Front").stderr
    assert "is the program" in daemon.run("remove", "main", "--in", 900).stderr
    assert "is the program" not in daemon.run("remove", "wide", "--in", 900).stderr
    assert daemon.get()["rev"] == 5


def test_a_name_that_is_near_none_gets_no_suggestion():
    assert "did you mean" not in camsync("set", "main", "zoom=2", status=2).stderr


def test_cameras_are_copied_taken_and_removed(daemon):
    daemon.run("set", "main", "fov=30", "mode=world")
    daemon.run("copy", "main", "wide")
    cameras = daemon.get()["cameras"]
    assert cameras["wide"] == cameras["main"]
    assert "is the program" in daemon.run("remove", "main", status=1).stderr
    assert 'did you mean "wide"' in daemon.run("take", "wdie", status=1).stderr
    assert "no camera" in daemon.run("copy", "absent", "b", status=1).stderr
    daemon.run("take", "wide", "--blend", 1)
    daemon.run("remove", "main")
    assert list(daemon.get()["cameras"]) == ["wide"]
    daemon.run("reset")
    assert daemon.get()["cameras"] == {}


def test_a_scheduled_change_happens_unless_cancelled(daemon):
    daemon.run("set", "main")
    rev = json.loads(daemon.run("set", "main", "fov=20", "--in", 600).stdout)["rev"]
    assert [cue["rev"] for cue in daemon.get()["scheduled"]] == [rev]
    daemon.run("cancel", rev)
    daemon.run("cancel", rev, status=1)
    daemon.run("set", "main", "yaw=5", "--in", 0.2)
    wait_for(lambda: daemon.get()["cameras"]["main"]["yaw"] == 5, "the scheduled change")
    assert daemon.get()["scheduled"] == [] and daemon.get()["cameras"]["main"]["fov"] == 60


def test_a_rail_is_laid_and_removed(daemon):
    daemon.run("rail", "front", "-4,1,5", "4,1,5")
    assert daemon.get()["rails"] == {
        "front": {"points": [[-4, 1, 5], [4, 1, 5]], "loop": False, "length": 8}}
    daemon.run("rail", "front", "--remove")
    assert daemon.get()["rails"] == {}


def test_players_are_chosen_by_their_names_on_the_roster(daemon):
    daemon.run("roster", "1=Ada", "2=Grace H", "3=Twin", "4=Twin", "5=Gone", "5=")
    daemon.run("set", "main", "target=grace h", "group=Ada,9")
    main = daemon.get()["cameras"]["main"]
    assert (main["target"], main["group"]) == (2, [1, 9])
    assert "2 players" in daemon.run("set", "main", "target=Twin", status=2).stderr
    assert "roster" in daemon.run("set", "main", "target=Gone", status=2).stderr


@pytest.mark.parametrize("name", ["../x", 'a"b\\', "<b>%s</b>", "カメラ", "--blend"])
def test_a_name_is_only_text(daemon, name):
    camsync("set", "--server", daemon.address, "--room", name, "--name", name, "--", name)
    room = daemon.get("--room", name)
    assert room["room"] == room["program"] == name
    log, = daemon.data.glob("*.camlog")
    line, = json_lines(camsync("log", log).stdout)
    assert line["camera"] == line["by"] == name


def test_a_token_opens_one_room_for_one_role(start_daemon, tmp_path):
    key = tmp_path / "key"
    key.write_text(camsync("keygen").stdout)
    key.chmod(0o600)
    daemon = start_daemon("--key", key)

    def token(role, *more, room="default"):
        return "--token", camsync("token", "--key", key, "--room", room, "--role", role,
                                  *more).stdout.strip()

    daemon.run("set", "main", *token("operator", "--name", "Ada"))
    assert json_lines(camsync("log", daemon.data / "default.camlog").stdout)[0]["by"] == "Ada"
    daemon.run("take", "main", *token("operator"), status=1)
    assert daemon.get(*token("viewer"))["program"] == "main"
    assert daemon.get(*token("viewer", "--min-delay", 300))["program"] is None
    for refused, reason in [((), "token"), (token("director", room="other"), "room"),
                            (token("director", "--ttl", 0.001), "expired")]:
        assert reason in daemon.run("watch", *refused, status=1).stderr.split('":')[-1]


def test_a_bad_key_file_is_named_and_never_quoted(tmp_path):
    (tmp_path / "key").write_text("hunter2\n")
    said = camsync("token", "--key", tmp_path / "key", "--role", "viewer", status=2).stderr
    assert str(tmp_path / "key") in said and "hunter2" not in said


@pytest.mark.parametrize("command", ["watch", "follow"])
def test_a_stream_ends_cleanly_when_interrupted_or_unread(daemon, command):
    daemon.run("set", "main")
    for end in lambda p: p.send_signal(signal.SIGINT), lambda p: p.stdout.close():
        with running(command, "--server", daemon.address) as process:
            process.stdout.readline()
            end(process)
            assert (process.wait(20), process.stderr.read()) == (0, "")


def test_watch_and_follow_ride_out_a_restart(daemon):
    daemon.run("set", "main")
    with running("watch", "--server", daemon.address, "--for", 60) as watch, \
            running("follow", "--server", daemon.address, "--fps", 5, "--for", 60) as follow:
        read_until(watch, lambda line: "take" in line)
        follow.stdout.readline()
        daemon.stop()
        daemon.start()
        daemon.run("set", "main", "fov=25")
        assert read_until(watch, lambda line: line["rev"] == 2)[-1]["set"]["fov"] == 25
        read_until(follow, lambda pose: pose["fov"] == 25)


def test_watch_tells_of_a_reset(daemon):
    daemon.run("set", "old")
    with running("watch", "--server", daemon.address, "--for", 60) as watch:
        read_until(watch, lambda line: "take" in line)
        daemon.run("reset")
        daemon.run("set", "new")
        assert read_until(watch, lambda line: line.get("camera") == "new")[0]["reset"] is True


def test_an_auto_director_yields_to_a_hold_and_carries_on_after_it(daemon):
    def target():
        return daemon.get()["cameras"]["main"]["target"]

    daemon.run("set", "main")
    with subprocess.Popen([BUILD / "tests/cli_rotator", daemon.address],
                          stdout=subprocess.PIPE, text=True) as rotator:
        try:
            wait_for(lambda: target() in (2, 3), "the rotation")
            with subprocess.Popen([BUILD / "tests/cli_holder", daemon.address]):
                held = [rotator.stdout.readline() for _ in range(50)]
                kept = target()
                daemon.run("break", "main")
            assert held == ["held, sent 0\n"] * 50
            wait_for(lambda: target() != kept, "the rotation to carry on")
        finally:
            rotator.kill()


def test_break_frees_a_camera_that_someone_holds(daemon):
    daemon.run("set", "main")
    with subprocess.Popen([BUILD / "tests/cli_holder", daemon.address]) as holder:
        wait_for(lambda: daemon.get()["cameras"]["main"]["fov"] == 45, "the hold")
        assert "Ada" in daemon.run("set", "main", "fov=30", status=1).stderr
        daemon.run("break", "main")
        assert holder.wait(20) == 0
    daemon.run("set", "main", "fov=30")
