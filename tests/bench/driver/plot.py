"""A run's ratios as a picture."""

from pathlib import Path
from statistics import median

from matplotlib.figure import Figure  # type: ignore

from contenders import NAMES
from report import number
from results import Results

AHEAD, BEHIND = "#1b6ca8", "#d1711f"


def draw(results: Results, path: Path) -> None:
    lines = [line for line in results.lines if line.against in NAMES and line.gains()]
    figure = Figure(figsize=(10, 1.3 + 0.3 * len(lines)), layout="constrained")
    axes = figure.subplots()
    for row, line in enumerate(lines):
        gains = line.gains()
        middle = median(gains)
        axes.barh(row, middle - 1, left=1, height=0.6, color=AHEAD if middle >= 1 else BEHIND)
        axes.plot([min(gains), max(gains)], [row, row], color="black", linewidth=1)
        if line.gain:
            axes.plot(line.gain, row, "d", color="white", markeredgecolor="black", markersize=5)
        axes.text(max(*gains, line.gain or 1, 1) * 1.1, row, f"{number(middle)}×", va="center")
    axes.set_yticks(range(len(lines)),
                    [f"{line.measure.title} · {NAMES[str(line.against)]}" for line in lines])
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.margins(x=0.1, y=0.01)
    axes.use_sticky_edges = False
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("The other's figure over camsync's: above 1, camsync is ahead.\n"
                    "Lines span the rounds, and diamonds are targets.")
    figure.savefig(path, dpi=100)
