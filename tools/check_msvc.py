"""Checks the library's sources against what Visual C++ takes, as far as clang can without it.

usage: check_msvc.py BUILD    (a MinGW build, whose compile_commands.json names the sources)

Each source is compiled as strict C11, with POSIX's names hidden from Windows's headers. It is also
preprocessed as Visual C++ would see it, and searched for what that compiler lacks.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STRICT = ["--target=x86_64-w64-mingw32", "-std=c11", "-fsyntax-only", "-DNO_OLDNAMES",
          "-pedantic-errors", "-Werror=vla", "-Werror=implicit-function-declaration",
          "-Wno-overlength-strings"]
AS_MSVC = ["--target=x86_64-pc-windows-msvc", "-std=c11", "-E", "-nostdinc", "-w", "-U__clang__"]
LACKING = re.compile(r"\b(__attribute__|__builtin_\w+|__typeof__|typeof|__int128\w*|__extension__"
                     r"|__asm__|__atomic_\w+|__sync_\w+|_Atomic|_Complex|ssize_t|M_PI\w*)\b"
                     r"|\[static \w+\]")
LITERAL = re.compile(r'"(?:\\.|[^"\\])*"')


def library_sources(build: Path) -> dict[str, list[str]]:
    """Each of camsync's own files, with its definitions and include folders."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if "/camsync.dir/" in entry["command"]:
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            found[entry["file"]] = [word for word in words if word.startswith(("-D", "-I", "-isys"))
                                    and word != "-D_GNU_SOURCE"]
    return found


def empty_headers(folder: Path) -> None:
    """Visual C++'s headers are absent. ENet's are real, since the library checks their version."""
    names = {name for top in ("client", "proto", "server/hub", "udp")
             for source in (ROOT / top).rglob("*.[ch]")
             for name in re.findall(r"^#include <(.+)>", source.read_text(), re.M)}
    for name in {*names, "winsock2.h"} - {"enet/enet.h"}:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def faults(source: str, flags: list[str], headers: Path) -> set[str]:
    strict = subprocess.run(["clang", *STRICT, *flags, source], capture_output=True, text=True)
    found = {line for line in strict.stderr.splitlines() if "error: " in line}
    text = subprocess.check_output(["clang", *AS_MSVC, f"-I{headers}", *flags, source], text=True)
    file, number = source, 0
    for line in text.splitlines():
        number += 1
        if marker := re.match(r'# (\d+) "(.*)"', line):
            file, number = marker[2], int(marker[1]) - 1
        elif word := LACKING.search(LITERAL.sub("", line)):
            found.add(f"{file}:{number}: error: Visual C++ has no {word[0]}")
    return found


def main() -> None:
    sources = library_sources(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as headers:
        empty_headers(Path(headers))
        found = {fault for source, flags in sources.items()
                 for fault in faults(source, flags, Path(headers))}
    if found or not sources:
        sys.exit("\n".join(sorted(found)) or "no source of the library is in that build")


if __name__ == "__main__":
    main()
