"""Release 1, built from this repository's history and kept in build-release1/."""

import fcntl
import subprocess

import pytest

from building import build, run
from programs import BUILD, ROOT

COMMIT = "0334236"
FOLDER = ROOT / "build-release1"
HEADERS, BUILT = FOLDER / "source/client/include", FOLDER / "out"


def build_release1():
    """Returns its build folder; or skips the test, in a checkout with no history."""
    FOLDER.mkdir(exist_ok=True)
    with open(FOLDER / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (FOLDER / "done").exists():
            archive = subprocess.run(["git", "-C", ROOT, "archive", COMMIT], capture_output=True)
            if archive.returncode:
                pytest.skip(f"this checkout's history lacks release 1, commit {COMMIT}")
            (FOLDER / "source").mkdir(exist_ok=True)
            subprocess.run(["tar", "-xC", FOLDER / "source"], input=archive.stdout, check=True)
            build(FOLDER / "source", BUILT, "-DCAMSYNC_HTTP=OFF", "-DCAMSYNC_NATS=OFF",
                  targets=("camsync", "camsyncd", "camsync_cli"))
            (FOLDER / "done").touch()
    return BUILT


def compile_game(name, folder):
    """A program of tests/support/src, as release 1 built it. LD_LIBRARY_PATH picks its library."""
    sanitized = "CAMSYNC_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    run("cc", "-ffp-contract=off", *(["-fsanitize=address,undefined"] if sanitized else []),
        "-I", HEADERS, ROOT / f"tests/support/src/{name}.c", "-o", folder / name,
        "-L", build_release1() / "lib", "-lcamsync", "-lm")
    return folder / name
