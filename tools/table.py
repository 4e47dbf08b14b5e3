"""Reads the tables in proto/, for everything that is generated from them."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Param:
    id: int
    constant: str
    name: str
    type: str
    unit: str  # as shown to people
    step: float
    min: float
    max: float
    default: float
    fader: tuple[float, float]
    group: str
    help: str
    eased: bool
    choices: list[str]


def rows(path: str, macros: str) -> list[list[Any]]:
    """Each call of a macro as [macro, argument, ...], with bare words as strings."""
    found = []
    for line in re.findall(rf"^(?:{macros})\(.*\)$", (ROOT / path).read_text(), re.M):
        call = ast.parse(line, mode="eval").body
        assert isinstance(call, ast.Call)
        nodes = [call.func, *call.args]
        found.append([n.id if isinstance(n, ast.Name) else ast.literal_eval(n) for n in nodes])
    return found


def choices() -> dict[str, list[str]]:
    """{"BONE": ["head", ...], ...}"""
    found: dict[str, list[str]] = {}
    text = (ROOT / "proto/choices.h").read_text()
    for kind, name in re.findall(r"X\(([A-Z]+)_\w+, (\w+)\)", text):
        found.setdefault(kind, []).append(name)
    return found


def errors() -> list[tuple[int, str, str]]:
    """(code, NAME, message)"""
    return [(row[1], row[2], row[4]) for row in rows("proto/errors.def", "CS_ERROR")]


def params() -> list[Param]:
    source = (ROOT / "proto/params.c").read_text()
    units = {
        name: (label, 1 / float(steps))
        for name, label, steps in re.findall(
            r'#define UNIT_(\w+) .unit = "(.*)", .steps = (\S+)', source)
    }
    named = choices()
    found = []
    for row in rows("proto/params.def", "CS_EASED|CS_RIG"):
        macro, id_, constant, name, kind, unit, low, high, default, start, end, group, text = row
        found.append(Param(id_, constant, name, "CHOICE" if kind in named else kind, *units[unit],
                           low, high, default, (start, end), group, text, macro == "CS_EASED",
                           named.get(kind, [])))
    return found
