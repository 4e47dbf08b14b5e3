"""An installed camsync and the Debian package, used by games outside the checkout."""

import json
import re
import shutil

import pytest

import programs
from building import build, run
from playing import sees_the_room
from programs import BUILD, ROOT

pytestmark = pytest.mark.slow

GAME = """\
cmake_minimum_required(VERSION 3.21)
project(game C)
%s
foreach(kind camsync static)
  add_executable(with_${kind} match.c own_enet.c)
  set_target_properties(with_${kind} PROPERTIES ENABLE_EXPORTS ON)
  target_link_libraries(with_${kind} PRIVATE camsync::${kind} m)
endforeach()
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, and then moved."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def installed_daemon(prefix, start_daemon, monkeypatch):
    monkeypatch.setattr(programs, "BUILD", prefix)
    return start_daemon()


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game").mkdir()
    for name in "match.c", "own_enet.c":
        shutil.copy(ROOT / "tests/support/src" / name, tmp_path / "game")
    return tmp_path / "game"


def needs(program):
    return set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", program)))


def check_both_games(daemon, folder):
    assert "libcamsync.so.0" in needs(folder / "with_camsync") - needs(folder / "with_static")
    sees_the_room(daemon, folder / "with_camsync")
    sees_the_room(daemon, folder / "with_static")


def test_a_game_builds_with_pkg_config(prefix, installed_daemon, game):
    found, = prefix.glob("lib*/**/camsync.pc")
    run("sh", "-ec", """
        cc -std=c99 match.c -o with_camsync $(pkg-config --cflags --libs camsync) -lm \
            -Wl,-rpath,$(pkg-config --variable=libdir camsync)
        cc match.c -o with_static $(pkg-config --cflags --libs --static camsync |
            sed s/-lcamsync/-l:libcamsync.a/)""",
        cwd=game, env={"PKG_CONFIG_PATH": str(found.parent)})
    check_both_games(installed_daemon, game)


def test_a_game_builds_with_find_package(prefix, installed_daemon, game):
    (game / "CMakeLists.txt").write_text(GAME % "find_package(camsync 0.1 REQUIRED)")
    check_both_games(installed_daemon, build(game, game / "out", f"-DCMAKE_PREFIX_PATH={prefix}"))


def repository_of_this_tree(folder):
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("sh", "-ec", "git init -qb main; git add -A; git -c user.name=test "
        "-c user.email=test@localhost -c commit.gpgsign=false commit -qm test", cwd=folder)
    return folder.as_uri()


def test_a_game_builds_with_fetchcontent_and_takes_on_nothing_else(installed_daemon, game):
    (game / "own/enet").mkdir(parents=True)
    (game / "own/enet/enet.h").write_text("#error the game's ENet\n")
    (game / "CMakeLists.txt").write_text(GAME % f"""
        include_directories(own)
        include(FetchContent)
        FetchContent_Declare(camsync GIT_REPOSITORY {repository_of_this_tree(game.parent / "git")}
                             GIT_TAG main)
        FetchContent_MakeAvailable(camsync)""")
    out = build(game, game / "out", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_C_FLAGS=-flto -ffast-math")
    check_both_games(installed_daemon, out)

    for step in json.loads((out / "compile_commands.json").read_text()):
        if step["file"] == str(game / "match.c"):
            flags = set(re.findall(r" (-[DWfs]\S*)", step["command"]))
            assert flags <= {"-flto", "-ffast-math", "-Dwith_camsync_EXPORTS",
                             "-Dwith_static_EXPORTS", "-fPIE"}
    targets = set(re.findall(r"CMakeFiles/(\w+)\.dir", (out / "build.ninja").read_text()))
    assert {name.split("_")[0] for name in targets} == {"with", "camsync"}
    cached = re.findall(r"(?m)^(\w+):", (out / "CMakeCache.txt").read_text())
    expected = re.compile("(?i)_?(cmake|camsync|fetchcontent|game|git)")
    assert [name for name in cached if not expected.match(name)] == []
    assert not re.search(r"\buv\.h|json", run("ninja", "-C", out, "-t", "deps"))
    assert "Installing" not in run("cmake", "--install", out, "--prefix", game / "installed")


@pytest.mark.parametrize("program, helps", [("camsyncd", [[]]),
                                            ("camsync", [[], ["follow"], ["solve"], ["token"]])])
def test_a_man_page_is_sound_and_has_every_word_of_the_help(prefix, program, helps):
    page = run("man", "--warnings", "-l", prefix / f"share/man/man1/{program}.1",
               env={"MANWIDTH": "200", "LC_ALL": "C"})
    assert "troff" not in page and "an.tmac" not in page
    for words in helps:
        said = run(prefix / "bin" / program, *words, "--help")
        assert set(re.findall(r"[-\w]+", said.lower())) - {"usage"} <= set(
            re.findall(r"[-\w]+", page.lower()))


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    found, = folder.glob("*.deb")
    return found


def dpkg(root, *words):
    """On a root of its own, whose database knows none of the packages that ours depends on."""
    (root / "var/lib/dpkg/updates").mkdir(parents=True, exist_ok=True)
    return run("dpkg", f"--root={root}", f"--log={root}/dpkg.log", "--force-depends",
               "--force-script-chrootless", "--force-not-root", "--force-bad-path", *words)


def test_the_package_installs_enables_nothing_keeps_settings_and_goes(package, tmp_path):
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ["libenet7", "libsodium", "libuv1", "evlib-uv"])
    dpkg(tmp_path, "--install", package)
    for name in ["bin/camsync", "bin/camsyncd", "include/camsync.h", "lib*/**/libcamsync.so.0",
                 "lib*/**/libcamsync.so", "lib*/**/libcamsync.a", "lib*/**/camsync.pc",
                 "lib*/**/camsync-config.cmake", "share/man/man1/camsync.1.gz",
                 "share/man/man1/camsyncd.1.gz", "lib/systemd/system/camsyncd.service"]:
        assert list((tmp_path / "usr").glob(name)), name
    assert not list(tmp_path.rglob("*.wants"))
    assert "camsync:" in (tmp_path / "etc/passwd").read_text()
    settings = tmp_path / "etc/default/camsyncd"
    assert not re.search("(?m)^[^#\n]", settings.read_text())
    settings.write_text("CAMSYNCD_MAX_ROOMS=5\n")
    dpkg(tmp_path, "--install", package)
    assert settings.read_text() == "CAMSYNCD_MAX_ROOMS=5\n"
    dpkg(tmp_path, "--purge", "camsync")
    assert not settings.exists() and not (tmp_path / "usr/bin/camsyncd").exists()


def test_systemd_accepts_the_unit_and_rates_it_hardened(package, tmp_path):
    run("dpkg-deb", "-x", package, tmp_path)
    unit = (tmp_path / "usr/lib/systemd/system/camsyncd.service")
    unit.write_text(unit.read_text().replace("ExecStart=", f"ExecStart={tmp_path}/usr/bin/"))
    assert "camsyncd" not in run("systemd-analyze", "verify", "--man=no", unit)
    assert "OK" in run("systemd-analyze", "security", "--offline=yes", "--threshold=15", unit)


def test_each_setting_that_the_environment_file_suggests_is_a_flag():
    names = re.findall(r"CAMSYNCD_(\w+)", (ROOT / "server/deploy/camsyncd.env").read_text())
    flags = run(BUILD / "bin/camsyncd", "--help").split()
    assert names and all("--" + name.lower().replace("_", "-") in flags for name in names)
