"""Keeps each row's last full run, and writes them all into docs/benchmarks.md."""

import pickle
import re
from collections.abc import Iterable
from pathlib import Path

import plot
import report
from processes import ROOT, Failure
from results import Results

PAGE, PLOT = ROOT / "docs/benchmarks.md", ROOT / "docs/images/benchmarks.png"


def keep(folder: Path, row: str, results: Results) -> None:
    (folder / f"{row}.pickle").write_bytes(pickle.dumps(results))


def renew(folder: Path, rows: Iterable[str]) -> None:
    if missing := [row for row in rows if not (folder / f"{row}.pickle").exists()]:
        raise Failure(f"the page needs every row: first run ./run bench {' '.join(missing)}")
    results = Results()
    for row in rows:
        results.merge(pickle.loads((folder / f"{row}.pickle").read_bytes()))
    text = PAGE.read_text()
    for name, part in report.parts(results).items():
        text = re.sub(f"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)",
                      lambda _: f"\n{part}\n\n", text)
    PAGE.write_text(text)
    plot.draw(results, PLOT)
