"""The header and the libraries, as a game's compiler and linker see them."""

import subprocess
import sys

import pytest

from programs import BUILD, ROOT

HEADER = ROOT / "client/include/camsync.h"


def check_abi(*options):
    return subprocess.run([sys.executable, ROOT / "tools/abi.py", "--library",
                           BUILD / "lib/libcamsync.so", *options], capture_output=True, text=True)


def edited_header(folder, old, new):
    assert old in HEADER.read_text()
    (folder / "camsync.h").write_text(HEADER.read_text().replace(old, new, 1))
    return folder / "camsync.h"


def test_the_library_has_the_listed_abi():
    done = check_abi()
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("old, new, broken", [
    ("CAMSYNC_YAW = 4", "CAMSYNC_YAW = 99", "constant CAMSYNC_YAW 4"),
    ("double heading, tilt;", "double tilt, heading;", "camsync_pose.tilt"),
    ("double facing;", "int64_t facing;", "camsync_player.facing"),
    ("} camsync_player;", "double more; } camsync_player;", "struct camsync_player size"),
    ("*client, double dt);", "*client, float dt);", "function camsync_update("),
    ("CAMSYNC_API const char *camsync_version(void);", "", "function camsync_version("),
])
def test_a_change_to_what_is_listed_fails_and_cannot_be_added(tmp_path, old, new, broken):
    (tmp_path / "list").write_text((ROOT / "client/abi.txt").read_text())
    done = check_abi("--header", edited_header(tmp_path, old, new), "--list", tmp_path / "list",
                     "--add")
    assert done.returncode == 1 and broken in done.stderr


def test_a_struct_that_starts_with_its_size_may_grow_once_that_is_listed(tmp_path):
    (tmp_path / "list").write_text((ROOT / "client/abi.txt").read_text())
    header = edited_header(tmp_path, "} camsync_blend;", "double more; } camsync_blend;")
    options = "--header", header, "--list", tmp_path / "list"
    assert "./run abi --add" in check_abi(*options).stderr
    assert check_abi(*options, "--add").returncode == check_abi(*options).returncode == 0


@pytest.mark.parametrize("library, table", [("libcamsync.so", "-D"), ("libcamsync.a", "-g")])
def test_a_library_defines_only_camsync_names_and_asks_for_no_enet_libuv_or_json(library, table):
    def names(which):
        return subprocess.check_output(["nm", table, which, "--format=just-symbols",
                                        BUILD / "lib" / library], text=True).split()

    assert {name.split("_")[0] for name in names("--defined-only")} == {"camsync"}
    assert not {name.split("_")[0] for name in names("-u")} & {"enet", "uv", "json"}


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c99", "g++ -x c++ -std=c++11",
                                      "g++ -x c++ -std=c++20"])
def test_the_header_compiles_strictly_and_with_c_linkage(tmp_path, compiler):
    source = "#include <camsync.h>\nint main(void) { return !camsync_version(); }\n"
    subprocess.run([*compiler.split(), "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-c", "-",
                    "-I", HEADER.parent, "-o", tmp_path / "a.o"],
                   input=source, text=True, check=True)
    assert " U camsync_version\n" in subprocess.check_output(["nm", tmp_path / "a.o"], text=True)
