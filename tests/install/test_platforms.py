"""The library on aarch64, under QEMU, and on Windows, under Wine."""

import math
import os
import shutil
import time
from pathlib import Path

import pytest

from building import build, run
from cues import solve
from playing import play, sees_the_room, show_log
from programs import BUILD, ROOT

pytestmark = pytest.mark.slow

MINGW = "x86_64-w64-mingw32-"
ALONE = "-DCAMSYNC_PROGRAMS=OFF", "-DCAMSYNC_WERROR=ON"


def check_poses_agree(folder, *game, track=(), env=None):
    log = show_log(folder)
    here, _ = play(BUILD / "tests/game_match", "log", log, 0, 601)
    there, _ = play(*game, "log", log, 0, 601, *track, env=env)
    assert len(here) == len(there) == 601
    assert [frame.flags for frame in here] == [frame.flags for frame in there]
    assert max(abs(a.fov - b.fov) for a, b in zip(here, there)) < 1e-3
    assert max(math.dist(a.forward, b.forward) for a, b in zip(here, there)) < 1e-5
    gap = max(math.dist(a.position, b.position) for a, b in zip(here, there))
    print(f"the widest gap between positions is {gap * 1000:.3f} mm")
    assert gap < 1e-4
    return log, there


def unpack_arm64(folder, *packages):
    """With package lists of its own, so that the machine gains no architecture."""
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "status").touch()
    apt = ["apt-get", "-qq", f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}",
           f"-oDir::State::status={folder}/status", "-oAPT::Architecture=arm64",
           "-oAPT::Architectures=arm64"]
    # Another source than Debian's may have nothing for arm64; the download says if that matters.
    run("sh", "-c", '"$@" update || true', "sh", *apt)
    run(*apt, "download", *packages, cwd=folder)
    for each in folder.glob("*.deb"):
        run("dpkg-deb", "-x", each, folder / "root")
    return folder / "root"


def test_on_aarch64_the_proto_and_solver_tests_pass_and_poses_agree(tmp_path, daemon):
    root = unpack_arm64(tmp_path / "apt", "libsodium-dev", "libsodium23", "libenet-dev", "libenet7",
                        "libcmocka-dev", "libcmocka0")
    shutil.copytree("/usr/include/cglm", root / "usr/include/cglm")
    libraries = root / "usr/lib/aarch64-linux-gnu"
    tests = [f"{area}_{source.stem.removeprefix('test_')}" for area in ("proto", "solver")
             for source in (ROOT / "tests" / area).glob("test_*.c")]
    out = build(ROOT, tmp_path / "out", *ALONE, "-DCAMSYNC_TESTS=ON", "-DCMAKE_SYSTEM_NAME=Linux",
                "-DCMAKE_SYSTEM_PROCESSOR=aarch64", "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
                f"-DCMAKE_FIND_ROOT_PATH={root}", targets=[*tests, "game_match"],
                env={"PKG_CONFIG_LIBDIR": f"{libraries}/pkgconfig", "PKG_CONFIG_SYSROOT_DIR": root})
    qemu = "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", f"LD_LIBRARY_PATH={libraries}"
    assert len(tests) > 10
    for name in tests:
        assert "PASSED" in run(*qemu, out / "tests" / name, cwd=ROOT)
    check_poses_agree(tmp_path, *qemu, out / "tests/game_match")
    sees_the_room(daemon, *qemu, out / "tests/game_match")


def describe_dll(prefix, name):
    """Debian has no Windows build of it, but linking needs only the names that it exports. The DLL
    is looked for at the first call, so all that calls none of them can run."""
    library = run("cc", f"-print-file-name=lib{name}.so").strip()
    symbols = run("nm", "-D", "--defined-only", "--format=just-symbols", library)
    (prefix / f"{name}.def").write_text(f"LIBRARY lib{name}.dll\nEXPORTS\n{symbols}")
    run(MINGW + "dlltool", "-d", prefix / f"{name}.def", "-y", prefix / f"lib/lib{name}.dll.a")


@pytest.fixture
def windows(tmp_path):
    prefix = tmp_path / "windows"
    (prefix / "lib").mkdir(parents=True)
    for name in "cglm", "enet", "sodium":
        shutil.copytree(Path("/usr/include") / name, prefix / "include" / name)
    shutil.copy("/usr/include/sodium.h", prefix / "include")
    describe_dll(prefix, "enet")
    describe_dll(prefix, "sodium")
    out = build(ROOT, tmp_path / "out", *ALONE, "--toolchain", ROOT / "cmake/mingw.cmake",
                f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--install", out, "--prefix", prefix)
    return prefix


@pytest.fixture
def wine(tmp_path):
    env = {"WINEPREFIX": str(tmp_path / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
           "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "DISPLAY": "",
           "HOME": str(tmp_path)}
    yield env
    if os.path.isdir(env["WINEPREFIX"]):
        run("wineserver", "--wait", env=env)
        shutil.rmtree(env["WINEPREFIX"])


def test_the_windows_dll_builds_and_under_wine_replays_and_records(tmp_path, windows, wine):
    table = run(MINGW + "objdump", "-p", windows / "bin/camsync.dll")
    exports = table.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0].splitlines()[1:]
    listed = (ROOT / "client/abi.txt").read_text().splitlines()
    assert {"symbol " + line.split()[-1] for line in exports} == {
        line for line in listed if line.startswith("symbol ")}

    game, probe, track = windows / "bin/match.exe", tmp_path / "probe.exe", tmp_path / "track.jsonl"
    run(MINGW + "gcc", "-std=c99", ROOT / "tests/support/src/match.c", "-o", game,
        f"-I{windows}/include", f"-L{windows}/lib", "-lcamsync")
    run(MINGW + "gcc", "-I", ROOT, ROOT / "tests/support/src/platform_probe.c",
        ROOT / "client/native/platform.c", "-o", probe)
    log, shown = check_poses_agree(tmp_path, "wine", game, track=[track], env=wine)
    again = solve(log, "--track", track, "--to", 10)
    assert max(math.dist(a.position, b["position"]) for a, b in zip(shown, again)) < 1e-4

    start = time.time()
    unix_us, slept_us, offset = map(int, run("wine", probe, env=wine, cwd=tmp_path).split()[-3:])
    assert start < unix_us / 1e6 < time.time() and 0.19 < slept_us / 1e6 < time.time() - start
    assert offset == 5_000_000_000 and (tmp_path / "caméra 映像").exists()
