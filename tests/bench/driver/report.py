"""A run as Markdown."""

import json
import platform
from pathlib import Path
from statistics import median

from contenders import NAMES, NATS_SERVER, PEERS
from processes import CORES, NODE, run
from results import Line, Measure, Results


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def spread(values: list[float], unit: str = "") -> str:
    low, high = number(min(values)), number(max(values))
    return number(median(values)) + unit + (f" ({low} to {high})" if low != high else "")


def heading(measure: Measure) -> str:
    return measure.title + (f" ({measure.unit})" if measure.unit else "")


def table(rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) if rows[1:] else ""


def comparison(line: Line) -> list[str]:
    other, gains = "", line.gains()
    if line.against:
        other = (f"{NAMES.get(line.against, line.against)}: "
                 f"{number(median(line.measure.values[line.against]))}")
    target = (f"at most {line.under:g}" if line.under is not None
              else f"{line.gain:g}×" if line.gain else "")
    verdict = {True: ": met", False: ": **missed**", None: ""}[line.met()]
    return [heading(line.measure), spread(line.ours()), other,
            spread(gains, "×") if gains else "", target + verdict]


def machine() -> str:
    models = [line.split(":")[1].strip() for line in Path("/proc/cpuinfo").read_text().splitlines()
              if line.startswith("model name")]
    packages = json.loads((NODE / "package.json").read_text())["dependencies"]
    return (f"{len(CORES)} cores of {models[0] if models else platform.machine()}, "
            f"Linux {platform.release().split('-')[0]}; "
            f"{run([NATS_SERVER, '-v']).stdout.strip().replace(':', '')}, "
            f"Node {run(['node', '-v']).stdout.strip()}, Colyseus {packages['@colyseus/core']}, "
            f"camera-controls {packages['camera-controls']}.")


def parts(results: Results) -> dict[str, str]:
    """By the names that docs/benchmarks.md has for them."""
    systems = ["camsync", *PEERS, "floor"]
    measures = results.measures.values()
    compared = [line.measure for line in results.lines]
    losses = [f"{NAMES[system]} delivered {delivered:,} of {expected:,}."
              for system, (expected, delivered) in results.deliveries.items()
              if delivered != expected]
    return {
        "results": table([["Measure", "camsync", "Against", "Ratio", "Target"],
                          *map(comparison, results.lines)]),
        "peers": table([["Measure", *(NAMES[each] for each in systems)]] + [
            [heading(measure), *(number(median(measure.values[each]))
                                 if each in measure.values else "" for each in systems)]
            for measure in measures if "colyseus" in measure.values]),
        "costs": table([["Cost", "camsync"]] + [
            [heading(measure), spread(measure.values["camsync"])]
            for measure in measures if len(measure.values) == 1 and measure not in compared]),
        "machine": "\n\n".join([*losses, *results.notes, machine()])}


def markdown(results: Results) -> str:
    return "\n\n".join(filter(None, parts(results).values()))
