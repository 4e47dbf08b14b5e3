"""Writes the TypeScript view of the wasm library, and the linker's list of its exports.

usage: wasm_abi.py ABI.ts EXPORTS

Signatures and layouts are as clang sees client/wasm/glue.h for wasm32. Names become camelCase, and
an embedded struct's fields become those of the struct around it. A field whose comment names a
family of constants, such as CAMSYNC_POSE_, is a string if it holds a choice, and a set of booleans
if it is `flags`. A flag with the name of a field says that this field is present.
"""

import json
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import table

Node = dict[str, Any]
OURS = ("camsync_", "cs_wasm_")
# These need a file or a thread that can sleep.
NATIVE_ONLY = re.compile(r"camsync_(wait|recorder_\w+|level_open)$")
SCALARS = {"double": ("f64", "number"), "float": ("f32", "number"), "int32_t": ("i32", "number"),
           "uint32_t": ("u32", "number"), "uint64_t": ("u64", "bigint"), "void": ("void", "void"),
           "const char *": ("string", "string")}
ARRAYS = {"double": "Float64Array", "float": "Float32Array", "int32_t": "Int32Array",
          "uint32_t": "Uint32Array", "uint64_t": "BigUint64Array", "char": "Uint8Array",
          "void": "Uint8Array | number"}
# Flags that say that a field of another name is present.
PRESENCE = {"timed": "time", "oriented": "orientation", "aim": "forward"}
# Families that a field's comment does not name.
FAMILIES = {("camsync_event", "code"): "E", ("camsync_framing", "fit"): "FIT"}
VALUE_TYPES = {"VECTOR": "Vec3", "FLAG": "boolean", "PLAYER": "bigint | null", "GROUP": "bigint[]",
               "NAME": "string | null", "LIST": "number[]"}


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name.lower())


def compile_header(dump: str) -> str:
    return subprocess.run(["clang", "--target=wasm32-wasi", "-std=c11", "-I.", "-Iclient/include",
                           "-fsyntax-only", "-Xclang", dump, "-x", "c", "client/wasm/glue.h"],
                          cwd=table.ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def descendants(node: Node, wanted: str) -> Iterator[Node]:
    for child in node.get("inner", []):
        if child.get("kind") == wanted:
            yield child
        else:
            yield from descendants(child, wanted)


def enums(tree: Node) -> Iterator[dict[str, int]]:
    for enum in descendants(tree, "EnumDecl"):
        value, members = -1, {}
        for constant in descendants(enum, "EnumConstantDecl"):
            given = next(descendants(constant, "ConstantExpr"), None)
            value = members[constant["name"]] = int(given["value"]) if given else value + 1
        yield members


def family(all_enums: list[dict[str, int]], name: str) -> dict[str, int]:
    """The constants that start with CAMSYNC_NAME_, from the enums that hold little else."""
    prefix = f"CAMSYNC_{name}_"
    return {camel(member.removeprefix(prefix).removeprefix("CAMSYNC_")): value
            for members in all_enums
            if all(member.startswith(prefix) or (name, member) == ("E", "CAMSYNC_OK")
                   for member in members)
            for member, value in members.items()}


def comments() -> dict[tuple[str, str], str]:
    """The comment after each field, by its struct and its name."""
    headers = [*table.ROOT.glob("client/include/*.h"), table.ROOT / "client/wasm/glue.h"]
    text = "".join(header.read_text() for header in headers)
    return {(struct, name): re.sub(r"\s*\n\s*\*?\s*", " ", comment)
            for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)^\}", text, re.S | re.M)
            for names, comment in re.findall(r"^ +(\w[^;\n]*); */\* (.*?) \*/", body, re.S | re.M)
            for name in re.findall(r"(\w+)(?:\[\w+\])*(?:,|$)", names)}


@dataclass
class Field:
    name: str
    offset: int
    kind: str
    count: int  # 0 unless it is an array
    seen: str  # its type in TypeScript
    comment: str
    family: str


def read_fields(struct: str, body: str, notes: dict[tuple[str, str], str]) -> Iterator[Field]:
    owners = {3: struct}
    for offset, indent, c_type, bounds, name in re.findall(
            r"(\d+) \|( +)([^\[\n]+?) ?((?:\[\d+\])*) (\w+)\n", body):
        if c_type.startswith("struct ") and "*" not in c_type:
            owners[len(indent) + 2] = c_type.removeprefix("struct ")
            continue
        key = (owners[len(indent)], name)
        comment = notes.get(key, "")
        count = math.prod(map(int, re.findall(r"\d+", bounds))) if bounds else 0
        kind, seen = ("chars", "string") if c_type == "char" else \
            SCALARS.get(c_type, ("u32", "number"))
        named = re.match(r"CAMSYNC_(\w+)_\b", comment)
        chosen = FAMILIES.get(key, named[1] if named and kind in ("i32", "u32") else "")
        if name == "bones":
            kind, seen = "bones", "Partial<Record<Choice<'BONE'>, Vec3>>"
        elif chosen:
            kind, seen = "flags" if name == "flags" else "choice", f"Choice<'{chosen}'>"
        elif count and kind != "chars":
            seen = {3: "Vec3", 4: "Quaternion"}.get(count if kind == "f64" else 0, f"{seen}[]")
        if not name.startswith("reserved"):
            yield Field(camel(name), int(offset), kind, count, seen, comment, chosen)


def struct_type(fields: list[Field], flags: dict[str, int]) -> Iterator[str]:
    for field in fields:
        if field.name not in ("size", "boneMask") and field.kind != "flags":
            if field.comment and not field.family:
                yield f"    /** {field.comment} */"
            yield f"    {field.name}{'?' * (field.name in flags)}: {field.seen};"
    yield from (f"    {flag}: boolean;" for flag in flags
                if all(flag != field.name for field in fields))


def structs(all_enums: list[dict[str, int]], layouts: dict[str, Any]) -> Iterator[str]:
    """Yields the structs' types, and fills in `layouts`."""
    dump, notes = compile_header("-fdump-record-layouts-complete"), comments()
    yield "export interface Structs {"
    found = {name: (list(read_fields(name, body, notes)), size) for name, body, size in
             re.findall(r"0 \| struct (\w+)\n(.*?)\| \[sizeof=(\d+)", dump, re.S)
             if name.startswith(OURS)}
    for name, (fields, size) in found.items():
        names = {field.name for field in fields}
        # A released struct has no use for a flag about a field that only its _ex form has.
        foreign = {field.name for field in found.get(f"{name}_ex", found[name])[0]} - names
        flags = {field.offset: {PRESENCE[flag] if PRESENCE.get(flag) in names else flag: bit
                                for flag, bit in family(all_enums, field.family).items()
                                if flag not in foreign}
                 for field in fields if field.kind == "flags"}
        yield f"  {name}: {{"
        yield from struct_type(fields, {k: v for each in flags.values() for k, v in each.items()})
        yield "  };"
        layouts[name] = {
            "size": int(size),
            "fields": [[field.name, field.offset, field.kind, field.count, field.family]
                       for field in fields if field.kind != "flags"],
            "flags": [[flag, offset, bit] for offset, each in flags.items()
                      for flag, bit in each.items()]}
    yield "}"


def argument(c_type: str, layouts: dict[str, Any]) -> tuple[str, str]:
    """How an argument is passed, and its type in TypeScript. `out` is copied back afterwards."""
    if c_type in SCALARS:
        kind, seen = SCALARS[c_type]
        return kind, {"string": "string | null", "u64": "bigint | number"}.get(kind, seen)
    if c_type == "const char *const *":
        return "strings", "readonly string[]"
    if c_type.endswith("**"):
        return "out", "Uint32Array"
    base, way = c_type.removeprefix("const ").rstrip(" *"), "in" if "const" in c_type else "out"
    if base in layouts:
        given = f"Given<'{base}'>"
        return f"{way} {base}", f"{given} | readonly {given}[] | null" if way == "in" else given
    return (way, ARRAYS[base]) if base in ARRAYS else ("u32", "number")


def functions(nodes: list[Node], layouts: dict[str, Any]) -> Iterator[str]:
    signatures = {}
    yield "export interface Functions {"
    for node in nodes:
        result = SCALARS.get(node["type"]["qualType"].split("(")[0].strip(), ("u32", "number"))
        given = {each["name"]: argument(each["type"]["qualType"], layouts)
                 for each in descendants(node, "ParmVarDecl")}
        listed = ", ".join(f"{name}_: {seen}" for name, (_, seen) in given.items())
        yield f"  {node['name']}: ({listed}) => {result[1]};"
        signatures[node["name"]] = [result[0], *(way for way, _ in given.values())]
    yield "}"
    yield f"export const SIGNATURES: Record<keyof Functions, string[]> = {json.dumps(signatures)};"


def parameters() -> Iterator[str]:
    rows = table.params()
    yield "export interface Values {"
    for row in rows:
        seen = " | ".join(map(repr, row.choices)) if row.type == "CHOICE" else \
            VALUE_TYPES.get(row.type, "number")
        yield f"  /** {row.help}{f' Unit: {row.unit}.' if row.unit else ''} */"
        yield f"  {row.name}: {seen};"
    yield "}"
    yield "export const PARAMETERS = " + json.dumps([
        {"id": row.id, "name": row.name, "type": row.type.lower(), "eased": row.eased,
         "unit": row.unit, "group": row.group, "help": row.help, "min": row.min, "max": row.max,
         "initial": row.default, "faderMin": row.fader[0], "faderMax": row.fader[1],
         "choices": row.choices} for row in rows]) + ";"


PREAMBLE = """// Generated by tools/wasm_abi.py.
export type Vec3 = [x: number, y: number, z: number];
export type Quaternion = [x: number, y: number, z: number, w: number];
export type Choice<Family extends keyof typeof FAMILIES> = keyof (typeof FAMILIES)[Family];
type Loose<T> = T extends bigint ? bigint | number : T extends number[] ? ArrayLike<number>
  : T extends bigint[] ? readonly (bigint | number)[]
  : T extends object ? { [Key in keyof T]: Loose<T[Key]> } : T;
/** A struct as a caller gives it: what is left out is zero. */
export type Given<Name extends keyof Structs> =
  { [Key in keyof Structs[Name]]?: Loose<Structs[Name][Key]> };
export type Field = [name: string, offset: number, kind: string, count: number, family: string];
export type Flag = [name: string, offset: number, bit: number];
export interface Layout { size: number; fields: Field[]; flags: Flag[] }"""


def write_if_changed(path: str, lines: list[str]) -> None:
    text = "\n".join(lines) + "\n"
    if not Path(path).exists() or Path(path).read_text() != text:
        Path(path).write_text(text)


def main() -> None:
    tree = json.loads(compile_header("-ast-dump=json"))
    all_enums = list(enums(tree))
    exported = [node for node in descendants(tree, "FunctionDecl")
                if node["name"].startswith(OURS) and not NATIVE_ONLY.match(node["name"])]
    layouts: dict[str, Any] = {}
    types = list(structs(all_enums, layouts))
    chosen = {field[4] for layout in layouts.values() for field in layout["fields"] if field[4]}
    chosen |= {"BONE", "DEPTH", "RECORD", "SOCKET"}
    families = {name: family(all_enums, name) for name in sorted(chosen)}
    sizes = [f"export const {name} = {value};" for members in all_enums
             for name, value in members.items() if re.match(r"CAMSYNC_\w+_(SIZE|MAX)$", name)]
    write_if_changed(sys.argv[1], [
        PREAMBLE, *sizes, f"export const FAMILIES = {json.dumps(families)};", *types,
        f"export const LAYOUTS: Record<keyof Structs, Layout> = {json.dumps(layouts)};",
        *functions(exported, layouts), *parameters()])
    write_if_changed(sys.argv[2], [f"-Wl,--export={node['name']}" for node in exported])


if __name__ == "__main__":
    main()
