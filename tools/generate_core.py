"""The constants of the public header, and the parameter reference."""

import table

BEGIN = "/* Generated from the tables in proto/ by `./run generate`. */\n"
END = "/* End of the generated part. */\n"

INTRODUCTION = """# Parameters

<!-- Generated from proto/params.def by `./run generate`. -->

A value is rounded to its step where it enters, and is an integer from then on, so every machine
holds the same one. The id is the parameter's number on the wire and its `CAMSYNC_` constant.

In a blend, a parameter marked *mix* has no values in between: the camera is solved with the old
and the new setting, and the two views are mixed. [The camera](camera.md) has the geometry.
The fader range is what a slider of the console, or an [OSC fader](http.md#osc), covers.
"""


def enum(members: list[str]) -> str:
    return "enum {\n" + "".join(f"    {member}\n" for member in members) + "};\n"


def constants() -> str:
    parts = [
        enum(["CAMSYNC_OK = 0,"] + [
            f"CAMSYNC_E_{name} = {code}, /* {text} */" for code, name, text in table.errors()]),
        "/* Parameters; docs/parameters.md has their units, ranges and defaults. */\n"
        + enum([f"CAMSYNC_{p.constant} = {p.id}," for p in table.params()]),
    ]
    for kind, names in table.choices().items():
        parts.append(enum([f"CAMSYNC_{kind}_{n.upper()} = {i}," for i, n in enumerate(names)]))
    return "/* clang-format off */\n" + "\n".join(parts) + "/* clang-format on */\n"


def header() -> str:
    text = (table.ROOT / "client/include/camsync.h").read_text()
    return text[:text.index(BEGIN)] + BEGIN + constants() + text[text.index(END):]


def decimal(number: float) -> str:
    return f"{number:f}".rstrip("0").rstrip(".")


def values_and_default(p: table.Param) -> tuple[str, str]:
    span = f"{decimal(p.min)} to {decimal(p.max)}"
    steps = f" {p.unit}".rstrip() + f", step {decimal(p.step)}"
    if p.choices:
        return ", ".join(f"`{c}`" for c in p.choices), f"`{p.choices[int(p.default)]}`"
    return {
        "PLAYER": ("a player id, or `none`", "`none`"),
        "GROUP": ("up to 32 player ids", "empty"),
        "LIST": (f"up to 32 numbers, each {span}{steps}", "`none`"),
        "NAME": ("a name, or `none`", "`none`"),
        "FLAG": ("`true`, `false`", "`true`" if p.default else "`false`"),
        "INTEGER": ("a whole number within 2^53", decimal(p.default)),
        "TURN": (f"any angle, read back in (-180, 180]{steps}", decimal(p.default)),
        "VECTOR": (f"x,y,z, each {span}{steps}", ",".join([decimal(p.default)] * 3)),
    }.get(p.type, (span + steps, decimal(p.default)))


def reference() -> str:
    text, group = INTRODUCTION, ""
    for p in table.params():
        if p.group != group:
            group = p.group
            text += f"\n## {group.capitalize()}\n\n"
            text += "| id | name | values | default | fader | meaning |\n"
            text += "|---|---|---|---|---|---|\n"
        values, default = values_and_default(p)
        mix = "" if p.eased else " *mix*"
        fader = " to ".join(map(decimal, p.fader)) if p.fader[0] != p.fader[1] else ""
        text += f"| {p.id} | `{p.name}` | {values} | {default} | {fader} | {p.help}{mix} |\n"
    return text


def files() -> dict[str, str]:
    return {"client/include/camsync.h": header(), "docs/parameters.md": reference()}
