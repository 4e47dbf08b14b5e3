"""The SDK's libraries, used as a game that ships them would."""

import os
import re
import shutil
import subprocess

import pytest

from building import run
from keys import make_key, make_token
from playing import sees_the_room
from programs import ENV, ROOT
from sdk import make_sdk, sdk_lock

pytestmark = pytest.mark.slow

MINGW = "x86_64-w64-mingw32-"
PROGRAMS = ROOT / "tests/support/src"
LINUX = f"linux-{os.uname().machine}"
EXPORTS = set(re.findall(r"^symbol (\w+)", (ROOT / "client/abi.txt").read_text(), re.M))


def copy_of(folder, part, platform):
    """Outside the checkout, and safe from another test that makes the SDK again."""
    sdk = make_sdk("include", part)
    with sdk_lock():
        shutil.copytree(sdk / "include", folder / "game/include")
        return shutil.copytree(sdk / platform, folder / "game", dirs_exist_ok=True)


@pytest.fixture
def linux(tmp_path):
    return copy_of(tmp_path, "linux", LINUX)


@pytest.fixture
def windows(tmp_path):
    return copy_of(tmp_path, "windows", "windows-x86_64")


def link_game(folder, *sources):
    run("cc", *sources, "-o", folder / "game", "-I", folder / "include", "-L", folder,
        "-Wl,--no-as-needed", "-lcamsync", "-lm", "-rdynamic", "-Wl,-rpath,$ORIGIN")
    return folder / "game"


def fov_of(daemon, token):
    return daemon.get("--token", token)["cameras"]["main"]["fov"]


def check_writes_and_reconnects(start_daemon, folder, *game, env=None):
    key = make_key(folder / "key")
    daemon = start_daemon("--key", key)
    viewer = make_token(key, "viewer")
    command = [*map(str, game), daemon.address, key.read_text().strip()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True,
                          env={**ENV, **(env or {})}) as process:
        try:
            assert [process.stdout.readline() for _ in range(2)] == ["connected\n", "stored\n"]
            assert fov_of(daemon, viewer) == 41
            assert daemon.stop() == 0
            daemon.start()
            assert process.stdout.read() == "connected again\nstored\n"
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert fov_of(daemon, viewer) == 42


def check_licences(folder):
    for name, holder in ("enet", "Lee Salzman"), ("libsodium", "Frank Denis"), ("cglm", "Aslantas"):
        assert holder in (folder / f"licenses/{name}.txt").read_text()


def test_the_linux_library_exports_the_api_alone_and_needs_only_the_c_library(linux):
    library = linux / "libcamsync.so"
    exported = run("nm", "-D", "--defined-only", "--format=just-symbols", library).split()
    assert set(exported) == EXPORTS
    needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", library))
    assert {name for name in needed if "ld-linux" not in name} == {"libc.so.6", "libm.so.6"}
    check_licences(linux)


def test_in_a_bare_chroot_a_game_joins_a_keyed_daemon_writes_and_reconnects(linux, start_daemon):
    if os.geteuid() != 0:
        pytest.skip("chroot takes root")
    game = link_game(linux, PROGRAMS / "sdk_game.c")
    system = [path for path in re.findall(r"(/\S+) \(", run("ldd", game)) if "camsync" not in path]
    assert len(system) == 3  # the loader, libc and libm
    for path in system:
        os.makedirs(linux / os.path.dirname(path)[1:], exist_ok=True)
        shutil.copy(path, linux / path[1:])
    check_writes_and_reconnects(start_daemon, linux.parent, shutil.which("chroot") or "chroot",
                                linux, "/game", env={"LD_LIBRARY_PATH": "/"})


@pytest.mark.parametrize("place", ["within", "beside"])
def test_a_game_keeps_an_enet_of_its_own(linux, daemon, place):
    own = PROGRAMS / "own_enet.c"
    if place == "beside":
        run("cc", "-shared", "-fPIC", own, "-o", linux / "libenet.so.7", "-Wl,-soname,libenet.so.7")
        own = linux / "libenet.so.7"
    game = link_game(linux, PROGRAMS / "match.c", "-Wl,--no-as-needed", own)
    assert sees_the_room(daemon, game).count("the game's ENet is its own") == 2


def test_the_windows_library_exports_the_api_alone_and_needs_only_windows(windows):
    table = run(MINGW + "objdump", "-p", windows / "camsync.dll")
    exports = table.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0].splitlines()[1:]
    assert {line.split()[-1] for line in exports} == EXPORTS
    needed = set(re.findall(r"DLL Name: (\S+)\.dll", table.lower().replace("dll name", "DLL Name")))
    assert {"ws2_32"} <= needed <= {"kernel32", "msvcrt", "advapi32", "ws2_32", "winmm"}
    check_licences(windows)


def test_under_wine_a_game_joins_a_keyed_daemon_writes_and_reconnects(windows, start_daemon):
    game, home = windows / "game.exe", windows.parent
    run(MINGW + "gcc", PROGRAMS / "sdk_game.c", "-o", game, "-I", windows / "include",
        windows / "camsync.lib")
    env = {"WINEPREFIX": str(home / "wine"), "WINEDEBUG": "-all", "DISPLAY": "", "HOME": str(home),
           "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
    try:
        check_writes_and_reconnects(start_daemon, home, "wine", game, env=env)
    finally:
        run("wineserver", "--wait", env=env)
        shutil.rmtree(home / "wine")


def sdk_from(sources, tmp_path):
    return subprocess.run([ROOT / "run", "sdk", "linux"], capture_output=True, text=True, env={
        **ENV, "CAMSYNC_SOURCES": str(sources), "CAMSYNC_SDK": str(tmp_path / "sdk")})


def test_a_named_folder_of_sources_must_hold_the_pinned_archives(tmp_path):
    missing = sdk_from(tmp_path, tmp_path)
    assert missing.returncode == 1 and "put enet_1.3.18+ds.orig.tar.xz" in missing.stderr
    (tmp_path / "enet_1.3.18+ds.orig.tar.xz").write_text("something else")
    altered = sdk_from(tmp_path, tmp_path)
    assert altered.returncode == 1 and "is not the pinned source of enet" in altered.stderr
    assert not list((tmp_path / "sdk").iterdir())


def test_the_sources_keep_to_c_that_visual_cpp_takes():
    with sdk_lock():
        run(ROOT / "run", "portability", "msvc")
