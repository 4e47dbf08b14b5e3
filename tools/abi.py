"""Holds the library to client/abi.txt: its symbols, prototypes, struct layouts and constants."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PREFACE = """\
# What built games rely on, with 64-bit pointers. No line may change or go.
# `./run abi --add` appends what is new in client/include.
"""


def output(*command: object, text: str = "") -> str:
    return subprocess.run([str(word) for word in command], input=text, stdout=subprocess.PIPE,
                          text=True, check=True).stdout


def without_names(parameters: str) -> str:
    return ", ".join(re.sub(r"(?<=[ *])\w+$", "", each.strip()).strip()
                     for each in parameters.split(","))


def prototypes(code: str) -> list[str]:
    found = re.findall(r"(?:API|typedef) ([\w *]+?)(?:\(\*)?(camsync_\w+)\)?\(([^()]*)\);", code)
    return [f"function {name}({without_names(parameters)}) -> {result.strip()}"
            for result, name, parameters in found]


def questions_about(struct: str, body: str) -> list[tuple[str, str]]:
    """Pairs of a line's text and the C expression for the number that ends it."""
    grows = body.strip().startswith("uint32_t size;")
    asked = [(f"struct {struct} size{' at least' * grows}", f"sizeof({struct})")]
    for kind, names in re.findall(r"((?:const )?\w+) ([^;]+);", body):
        for stars, name, bounds in re.findall(r"(\**)(\w+)((?:\[\w+\])*)", names):
            if name != "reserved":
                asked.append((f"field {struct}.{name} {kind}{stars}{bounds} at",
                              f"offsetof({struct}, {name})"))
    return asked


def numbers(code: str, header: Path) -> list[str]:
    asked = [(f"constant {name}", name) for body in re.findall(r"enum[^{;]*{(.*?)}", code)
             for name in re.findall(r"(?:^|,) ?(CAMSYNC_\w+)", body)]
    for struct, body in re.findall(r"struct (camsync_\w+) {(.*?)}", code):
        asked += questions_about(struct, body)
    prints = "".join(f'printf("{text} %lld\\n", (long long){value});\n' for text, value in asked)
    with tempfile.TemporaryDirectory() as folder:
        output("cc", *includes(header), "-x", "c", "-", "-o", f"{folder}/ask",
               text=f"#include <stddef.h>\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n")
        return output(f"{folder}/ask").splitlines()


def includes(header: Path) -> list[object]:
    """Options that give the compiler `header` as camsync.h, and then the other public headers."""
    others = sorted((ROOT / "client/include").glob("camsync_*.h"))
    return [word for path in (header, *others) for word in ("-include", path)]


def describe(header: Path, library: Path) -> list[str]:
    code = " ".join(output("cc", "-E", "-P", "-DCAMSYNC_API=API", *includes(header), "-x", "c",
                           "-").split())
    symbols = output("nm", "-D", "--defined-only", "--format=just-symbols", library).split()
    return [f"symbol {name}" for name in sorted(symbols)] + prototypes(code) + numbers(code, header)


def still_holds(line: str, facts: list[str]) -> bool:
    start, _, number = line.rpartition(" ")
    if start.endswith(" at least"):
        return any(int(fact.split()[-1]) >= int(number) for fact in facts if fact.startswith(start))
    return line in facts


def unmatched(facts: list[str]) -> list[str]:
    """Exports that the header lacks, and the reverse; a name that ends in _fn is a type."""
    exported = {fact.split()[1] for fact in facts if fact.startswith("symbol ")}
    declared = {re.split("[ (]", fact)[1] for fact in facts if fact.startswith("function ")}
    return sorted(name for name in exported ^ declared if not name.endswith("_fn"))


def complain(what: str, lines: list[str]) -> bool:
    if lines:
        print(what, *lines, sep="\n  ", file=sys.stderr)
    return bool(lines)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run abi", description=__doc__)
    parser.add_argument("--add", action="store_true", help="append what is new to the list")
    parser.add_argument("--library", type=Path, default=ROOT / "build/lib/libcamsync.so")
    parser.add_argument("--header", type=Path, default=ROOT / "client/include/camsync.h")
    parser.add_argument("--list", type=Path, default=ROOT / "client/abi.txt")
    options = parser.parse_args()
    text = options.list.read_text() if options.list.exists() else PREFACE
    listed = [line for line in text.splitlines() if line and not line.startswith("#")]
    facts = describe(options.header, options.library)
    new = [fact for fact in facts if fact not in listed]
    if (complain("These have changed or gone, which breaks games that are already built:",
                 [line for line in listed if not still_holds(line, facts)])
            or complain("These are exported or declared, but not both:", unmatched(facts))):
        return 1
    if options.add:
        options.list.write_text(text + "".join(line + "\n" for line in new))
        return 0
    return complain("These are new. To promise them for good, run `./run abi --add`:", new)


if __name__ == "__main__":
    sys.exit(main())
