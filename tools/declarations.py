"""Reads the public headers, for the bindings that are generated from it."""

import re
from dataclasses import dataclass

from table import ROOT

COMMENT = r"/\*.*?\*/"


@dataclass(frozen=True)
class Variable:
    type: str  # with no const and no stars
    stars: int
    const: bool
    name: str
    lengths: list[str]  # of an array
    comment: str = ""


@dataclass(frozen=True)
class Function:
    result: Variable  # has the function's name
    arguments: list[Variable]


def source() -> str:
    """The declarations alone: no preprocessor lines, and no C++ guard."""
    text = "".join(path.read_text() for path in sorted((ROOT / "client/include").glob("*.h")))
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.S)
    return re.sub(r"^#.*\n", "", text, flags=re.M)


def bare() -> str:
    return re.sub(COMMENT, "", source(), flags=re.S)


def variables(text: str, comment: str = "") -> list[Variable]:
    """Reads "const double *a, b[3]"."""
    match = re.fullmatch(r"\s*(const )?(\w+)(.+)", text.replace("*const ", "*"), re.S)
    assert match, text
    return [Variable(match[2], each.count("*"), bool(match[1]), re.findall(r"\w+", each)[0],
                     re.findall(r"\[(\w+)\]", each), comment) for each in match[3].split(",")]


def function(result: str, arguments: str) -> Function:
    listed = [] if arguments == "void" else arguments.split(",")
    return Function(variables(result)[0], [variables(each)[0] for each in listed])


def enums() -> list[dict[str, int]]:
    """Each enum's members, without CAMSYNC_."""
    return [{name: int(value) for name, value in re.findall(r"CAMSYNC_(\w+) =\s+(-?\d+)", body)}
            for body in re.findall(r"enum \{(.*?)\}", bare(), re.S)]


def unwrapped(body: str) -> str:
    """With each declaration, and the comment after it, on one line."""
    body = re.sub(COMMENT, lambda found: re.sub(r"\s*\n[ *]* ", " ", found[0]), body, flags=re.S)
    return re.sub(r"(?<=[\w*,])\n +", " ", body)


def structs() -> dict[str, list[Variable]]:
    return {name: [field for text, comment in
                   re.findall(r"^ +(\w[^;\n]*); *(?:/\* (.*) \*/)?", unwrapped(body), re.M)
                   for field in variables(text, comment)]
            for name, body in re.findall(r"typedef struct (\w+) \{(.*?)^\}", source(), re.S | re.M)}


def handles() -> list[str]:
    return re.findall(r"typedef struct (\w+) \w+;", bare())


def callbacks() -> list[Function]:
    return [function(f"{result} {name}", arguments) for result, name, arguments in
            re.findall(r"typedef (\w+) \(\*(\w+)\)\((.*?)\);", bare(), re.S)]


def functions() -> list[Function]:
    return [function(*found) for found in re.findall(r"CAMSYNC_API (.*?)\((.*?)\);", bare(), re.S)]
