"""Rewrites every file that is derived from the tables; with --check, fails if one is stale.

Each tools/generate_*.py has `files()`, which gives {path: text}.
"""

import importlib
import sys

from table import ROOT


def main() -> int:
    stale = []
    for module in sorted((ROOT / "tools").glob("generate_*.py")):
        for name, text in importlib.import_module(module.stem).files().items():
            path = ROOT / name
            if path.exists() and path.read_text() == text:
                continue
            if "--check" in sys.argv:
                stale.append(name)
            else:
                path.write_text(text)
    for name in stale:
        print(f"{name} is out of date: run ./run generate", file=sys.stderr)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
