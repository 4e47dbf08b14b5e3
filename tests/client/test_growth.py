"""Every struct that has a size can really grow.

The library is built again from headers in which each such struct has gained a field, and a game
that was built with today's headers is run on it.
"""

import json
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from programs import BUILD, ROOT

HEADERS = sorted((ROOT / "client/include").glob("*.h"))
SIZED = re.compile(r"(typedef struct (camsync_\w+) \{\s*uint32_t size;.*?)(\} \2;)", re.S)
LEAST = dict(re.findall(r"CS_SIZED\((\w+), (\w+)\)", (ROOT / "client/api/sized.def").read_text()))
GAME = ROOT / "tests/support/src/sized_game.c"


def compile_all(commands, folder, headers):
    """Unoptimized, which is quick, and keeps every read of a struct."""
    def compile_one(entry):
        flags = [word for word in shlex.split(entry["command"]) if word[:2] in ("-D", "-I")]
        made = folder / ("_".join(Path(entry["file"]).parts[-2:]) + ".o")
        subprocess.run(["cc", "-std=c11", "-w", "-I", headers, *flags, "-c", entry["file"], "-o",
                        made], check=True, cwd=entry["directory"])
        return made

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(compile_one, commands))


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """The folder of the grown headers, the library's commands, and its objects."""
    folder = tmp_path_factory.mktemp("grown")
    for header in HEADERS:
        (folder / header.name).write_text(SIZED.sub(r"\1double added[4];\3", header.read_text()))
    commands = [entry for entry in json.loads((BUILD / "compile_commands.json").read_text())
                if re.search(r"/(camsync|cs_proto)_objects\.dir/", entry["command"])]
    return folder, commands, compile_all(commands, folder, folder)


def run_game(folder, objects):
    subprocess.run(["cc", "-I", HEADERS[0].parent, GAME, *objects, "-lsodium", "-lenet", "-lm",
                    "-o", folder / "game"], check=True)
    return subprocess.run([folder / "game"], capture_output=True, text=True, timeout=60)


def test_the_game_passes_every_sized_struct_and_each_has_its_least_size():
    names = {found[2] for header in HEADERS for found in SIZED.finditer(header.read_text())}
    assert names == set(re.findall(r"SIZED\((camsync_\w+)\)", GAME.read_text()))
    assert names == set(LEAST)


def test_no_struct_ends_in_padding_that_a_new_field_would_take():
    checks = ""
    for found in (found for header in HEADERS for found in SIZED.finditer(header.read_text())):
        last = re.findall(r"(\w+)(?:\[\w+\])*;", re.sub(r"/\*.*?\*/", "", found[1], flags=re.S))[-1]
        for field in {last, LEAST[found[2]]}:
            end = f"offsetof({found[2]}, {field}) + sizeof((({found[2]} *)0)->{field})"
            checks += f'_Static_assert(({end}) % _Alignof({found[2]}) == 0, "{found[2]}");\n'
    includes = "".join(f'#include "{header}"\n' for header in HEADERS)
    subprocess.run(["cc", "-fsyntax-only", "-x", "c", "-"], text=True, check=True,
                   input=f"#include <stddef.h>\n{includes}{checks}")


def test_a_game_built_today_runs_on_a_library_whose_structs_have_all_grown(grown):
    folder, _, objects = grown
    done = run_game(folder, objects)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("right, wrong", [
    ("size_of(theirs) < least", "size_of(theirs) < least + 32"),
    ("size_of(theirs) < size ? size_of(theirs) : size", "size"),
])
def test_a_library_that_demands_or_touches_its_own_size_is_caught(grown, tmp_path, right, wrong):
    folder, commands, objects = grown
    entry = next(entry for entry in commands if entry["file"].endswith("/api/sized.c"))
    source = Path(entry["file"]).read_text()
    assert right in source
    (tmp_path / "sized.c").write_text(source.replace(right, wrong))
    planted = compile_all([{**entry, "file": str(tmp_path / "sized.c")}], tmp_path, folder)
    others = [each for each in objects if each.name != "api_sized.c.o"]
    assert run_game(tmp_path, planted + others).returncode != 0
