"""Starts OpenArena's dedicated server and its spectators with camsync's modules, on loopback."""

import contextlib
import os
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

ENGINE, GAME = Path("/usr/lib/ioquake3"), Path("/usr/lib/openarena")
BOTS = ["Sarge", "Grunt", "Major", "Kyonshi", "Merman", "Gargoyle", "Skelebot", "Penguin"]
Cvars = Mapping[str, object]

COMMON: Cvars = {
    "com_basegame": "baseoa", "fs_basepath": GAME, "fs_game": "camsync", "com_protocol": 71,
    "com_legacyprotocol": 71, "com_hunkMegs": 192, "com_pipefile": "commands",
    "vm_game": 0, "vm_cgame": 0, "vm_ui": 0, "net_enabled": 1, "net_ip": "127.0.0.1"}
# With these, the game calls nobody.
OFFLINE: Cvars = {"cl_motd": 0, **{f"sv_master{n}": "" for n in range(1, 6)}}
SERVER: Cvars = {"sv_pure": 0, "sv_maxclients": 16, "sv_fps": 20, "fraglimit": 0, "timelimit": 0,
                 "g_doWarmup": 0, "bot_nochat": 1, "g_log": ""}
SPECTATOR: Cvars = {
    "cl_renderer": "opengl1", "r_fullscreen": 0, "r_mode": -1, "in_nograb": 1, "s_initsound": 0,
    "cg_draw2D": 0, "cg_drawGun": 0, "con_notifytime": -1, "com_introplayed": 1, "rate": 90000,
    "snaps": 20, "cl_allowDownload": 0, "cl_voip": 0}


class Failure(Exception):
    pass


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def stop(process: "subprocess.Popen[str]") -> None:
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Engine:
    """One ioquake3 process, with a home folder of its own in which it logs to console.txt."""

    def __init__(self, program: str, home: Path, modules: Path, early: Cvars, cvars: Cvars,
                 commands: Sequence[str], env: Mapping[str, str]) -> None:
        self.mod, self.log, self.port = home / "camsync", home / "console.txt", free_port()
        self.mod.mkdir(parents=True)
        for module in modules.glob("*.so"):
            (self.mod / module.name).symlink_to(module)
        (self.mod / "uix86_64.so").symlink_to(GAME / "baseoa/uix86_64.so")
        # The command line takes few settings, so it has only those needed before this file is read.
        (self.mod / "autoexec.cfg").write_text(
            "".join(f'set {name} "{value}"\n' for name, value in {**OFFLINE, **cvars}.items()))
        early = {**COMMON, "fs_homepath": home, "net_port": self.port, **early}
        words = [word for name, value in early.items() for word in ("+set", name, str(value))]
        words += [word for command in commands for word in f"+{command}".split()]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [str(ENGINE / program), *words], stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                text=True, env={**os.environ, "HOME": str(home), **env}, start_new_session=True)

    def said(self) -> str:
        return self.log.read_text(errors="replace")

    def wait_until(self, condition: Callable[[], bool], what: str, seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise Failure(f"OpenArena did not {what}. It said:\n{self.said()[-1500:]}")
            time.sleep(0.1)

    def command(self, line: str) -> None:
        """As if typed at the game's console."""
        def sent() -> bool:
            try:
                pipe = os.open(self.mod / "commands", os.O_WRONLY | os.O_NONBLOCK)
            except OSError:  # the engine has yet to make the pipe, or to open it
                return False
            os.write(pipe, f"{line}\n".encode())
            os.close(pipe)
            return True

        self.wait_until(sent, "open its console")


class Match(contextlib.ExitStack):
    """Whatever it starts is stopped at the end of its `with`."""

    def __init__(self, folder: Path, modules: Path) -> None:
        super().__init__()
        self.folder, self.modules = folder, modules
        self.env: dict[str, str] = {}

    def use_virtual_screen(self, width: int, height: int) -> None:
        xvfb = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{width}x{height}x24"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, start_new_session=True)
        self.callback(stop, xvfb)
        assert xvfb.stdout
        with xvfb.stdout:
            self.env = {"DISPLAY": ":" + xvfb.stdout.readline().strip(), "SDL_VIDEODRIVER": "x11"}

    def start(self, program: str, name: str, early: Cvars, cvars: Cvars, *commands: str) -> Engine:
        engine = Engine(program, self.folder / name, self.modules, early, cvars, commands, self.env)
        self.callback(stop, engine.process)
        return engine

    def serve(self, daemon: str, level: str, bots: int) -> Engine:
        server = self.start("ioq3ded", "server", {"dedicated": 1},
                            {**SERVER, "camsync_server": daemon}, f"map {level}")
        server.wait_until(lambda: "Game Init" in server.said() or "Can't find map" in server.said(),
                          "start")
        if "Game Init" not in server.said():
            raise Failure(f"OpenArena has no map {level}")
        server.command(";".join(f"addbot {bot} 4" for bot in BOTS[:bots]))
        return server

    def show(self, name: str, size: tuple[int, int], cvars: Cvars, command: str) -> Engine:
        screen = {"name": name, "r_customwidth": size[0], "r_customheight": size[1]}
        return self.start("ioquake3", name, {}, {**SPECTATOR, **screen, **cvars}, command)

    def spectate(self, name: str, size: tuple[int, int], server: str, cvars: Cvars) -> Engine:
        # The key `team` in a client's user info makes it join as a spectator.
        return self.show(name, size, cvars, f"setu team s +connect {server}")
