"""Release 1, built from this repository's history and kept in build-release1/."""

import subprocess

import pytest

from building import run
from programs import BUILD, ROOT

FOLDER = ROOT / "build-release1"
HEADERS, BUILT = FOLDER / "source/client/include", FOLDER / "out"


def build_release1():
    """Returns its build folder; or skips the test, in a checkout with no history."""
    done = subprocess.run([ROOT / "tests/release1/build.sh"], capture_output=True, text=True)
    if done.returncode == 3:
        pytest.skip(done.stderr.strip())
    assert done.returncode == 0, done.stderr[-4000:]
    return BUILT


def compile_game(name, folder):
    """A program of tests/support/src, as release 1 built it. LD_LIBRARY_PATH picks its library."""
    sanitized = "CAMSYNC_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    run("cc", "-ffp-contract=off", *(["-fsanitize=address,undefined"] if sanitized else []),
        "-I", HEADERS, ROOT / f"tests/support/src/{name}.c", "-o", folder / name,
        "-L", build_release1() / "lib", "-lcamsync", "-lm")
    return folder / name
