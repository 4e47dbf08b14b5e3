"""The examples, on a virtual screen, with real keys and a real mouse."""

import os
import re
import socket
import subprocess
import textwrap

import pytest
from PIL import ImageChops, ImageGrab

from programs import BUILD, ENV, ROOT, wait_for

pytestmark = pytest.mark.slow


class Screen:
    """An Xvfb, and the programs started on it."""

    def __init__(self, home):
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x700x24",
                                   "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE)
        self.programs = [server]
        with server.stdout:
            self.display = f":{int(server.stdout.readline())}"
        self.env = {**ENV, "DISPLAY": self.display, "SDL_VIDEODRIVER": "x11", "HOME": home,
                    "LD_LIBRARY_PATH": BUILD / "lib", "LP_NUM_THREADS": "1"}

    def start(self, title, *command, **env):
        """Returns the program's window, once it has that title."""
        self.programs.append(subprocess.Popen(command, env={**self.env, **env}))
        return wait_for(lambda: self.do("search", "--onlyvisible", "--name", title), title, 60)

    def do(self, *command):
        return subprocess.run(["xdotool", *map(str, command)], env=self.env, text=True,
                              capture_output=True, timeout=60).stdout.strip()

    def picture(self, window):
        place = dict(re.findall(r"(\w+)=(\d+)", self.do("getwindowgeometry", "--shell", window)))
        x, y, width, height = (int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display)

    def close(self):
        for program in reversed(self.programs):
            program.terminate()
            program.wait(20)


@pytest.fixture
def screen(tmp_path):
    screen = Screen(tmp_path)
    yield screen
    screen.close()


def orange_share(picture):
    pixels = list(picture.reduce(4).getdata())
    return sum(r > 120 and r > 1.3 * g > 2 * b for r, g, b in pixels) / len(pixels)


def yaw_of(daemon, room, camera="main"):
    return daemon.get("--room", room)["cameras"].get(camera, {}).get("yaw")


def test_two_stages_agree_after_walking_grabbing_and_taking(screen, daemon):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        command = BUILD / "examples/stage", daemon.address, str(probe.getsockname()[1])
    windows = orange, blue = [screen.start(f"{who} player - camera both", *command)
                              for who in ("orange", "blue")]

    def shot(window):
        return screen.do("getwindowname", window).split(" - ", 1)[1]

    def place(window):
        return [float(each) for each in re.findall(r"-?\d+\.\d+", shot(window))]

    def agree():
        a, b = map(screen.picture, windows)
        differing = sum(ImageChops.difference(a, b).convert("L").histogram()[8:])
        return place(orange) == place(blue) and differing < 20 and orange_share(a) > 0.002

    wait_for(agree, "the first shot")
    for walker, watcher, key in (orange, blue, "s"), (blue, orange, "Down"):
        start = place(watcher)[2]
        screen.do("windowfocus", "--sync", walker, "keydown", key)
        wait_for(lambda: place(watcher)[2] > start + 0.3, "the other window to follow the walk")
        screen.do("keyup", key)
        wait_for(agree, "the shot after a walk")

    screen.do("mousemove", "--window", blue, 300, 200, "mousedown", 1)
    wait_for(lambda: shot(orange).endswith("held by blue"), "the hold")
    screen.do("mousemove", "--window", blue, 400, 210)
    wait_for(lambda: yaw_of(daemon, "stage", "both") == pytest.approx(100 * 0.3, abs=0.1),
             "the drag")
    screen.do("mouseup", 1)
    wait_for(lambda: "held" not in shot(orange) and agree(), "the shot after a grab")
    if path := os.environ.get("SCREENSHOT"):
        ImageGrab.grab((20, 60, 1360, 500), xdisplay=screen.display).save(path, optimize=True)

    screen.do("key", 2)
    wait_for(lambda: shot(orange).startswith("camera orange") and agree(), "the take")


def test_the_love_example_shows_its_dancer_and_drags_the_rooms_camera(screen, daemon):
    window = screen.start("^camsync$", "love", BUILD / "love", daemon.address)
    wait_for(lambda: yaw_of(daemon, "love") == 30, "its camera")
    wait_for(lambda: orange_share(screen.picture(window)) > 0.005, "the dancer")
    screen.do("mousemove", "--window", window, 300, 200, "sleep", 0.5, "mousedown", 1,
              "mousemove", "--window", window, 400, 200, "mouseup", 1)
    wait_for(lambda: yaw_of(daemon, "love") == 30 + 100 * 0.3, "the drag")


def test_the_godot_example_shows_its_dancer_and_swings_the_rooms_camera(screen, daemon):
    window = screen.start("^camsync", "godot3-runner", "--path", BUILD / "godot", "--audio-driver",
                          "Dummy", "--resolution", "640x400", CAMSYNC_SERVER=daemon.address)
    wait_for(lambda: yaw_of(daemon, "godot") == -60, "its camera", 60)
    wait_for(lambda: orange_share(screen.picture(window)) > 0.003, "the dancer", 60)
    screen.do("windowfocus", "--sync", window, "key", "space")
    wait_for(lambda: yaw_of(daemon, "godot") == 30, "the swing")


def test_the_first_integration_ends_on_its_walkers_right(daemon):
    lines = subprocess.check_output([BUILD / "examples/first", daemon.address], text=True)
    x, y, _ = map(float, lines.splitlines()[-1].split())
    assert (x, y) == pytest.approx((-2.476, 1.948), abs=1e-3)  # 2.5 m away, 8 degrees above
    assert yaw_of(daemon, "default") == 90


def quoted(language):
    [code] = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/engines.md").read_text(), re.S)
    return code


@pytest.mark.parametrize("language, file, command", [
    ("csharp", "Game.cs", 'mcs -unsafe Game.cs "$BINDINGS"/csharp/*.cs && mono Game.exe'),
    ("lua", "game.lua", 'cp "$BINDINGS"/lua/*.lua . && luajit game.lua')])
def test_the_manuals_programs_follow_their_player(language, file, command, daemon, tmp_path):
    (tmp_path / file).write_text(quoted(language).replace("127.0.0.1:7470", daemon.address))
    env = {**ENV, "BINDINGS": ROOT / "client/bindings", "LD_LIBRARY_PATH": BUILD / "lib"}
    lines = subprocess.check_output(command, shell=True, cwd=tmp_path, env=env, text=True)
    assert len(set(lines.splitlines())) > 30
    assert daemon.get()["cameras"]["main"]["bone"] == "chest"


def test_the_manual_quotes_the_first_integration_as_it_is():
    source = (ROOT / "client/examples/first.c").read_text()
    for part in quoted("c").split("\n\n"):
        assert textwrap.indent(part, "    ") in source
