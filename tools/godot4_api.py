"""Prints the generated half of the Godot 4 extension: client/bindings/godot4/api.h has its shape.

Each handle becomes a class, each function a method, and each struct the description of a
Dictionary. An argument's C type says how it is passed; a function that fits no rule stops the
build, so the extension never lacks a part of the API.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import declarations
import table
from declarations import Function, Variable

STRUCTS, HANDLES = declarations.structs(), declarations.handles()
SCALARS = {"int32_t": "INT32", "uint32_t": "UINT32", "uint64_t": "UINT64", "double": "DOUBLE"}
GODOT_TYPES = {"INT32": "INT", "UINT32": "INT", "UINT64": "INT", "DOUBLE": "FLOAT",
               "TEXT": "STRING", "STRING": "STRING", "PATH": "STRING", "CHARS": "STRING",
               "VECTOR": "VECTOR3"}
TEXT_KINDS = {"path": "PATH", "log": "PATH", "folder": "PATH", "text": "STRING"}
OPTIONAL = {"blend", "rules", "config", "mtu", "loop", "interval"}
OUT_CAPACITY = 65536  # ids or numbers

# The flag that giving a field sets. A field whose flag is clear is left out of a Dictionary.
FLAGS = {
    "config": {"delay": "OPEN_NO_DELAY"},
    "player": {"time": "PLAYER_TIMED", "orientation": "PLAYER_ORIENTED"},
    "step": {name: f"STEP_{name.upper()}" for name in ("follow_dt", "game_time", "play_time")},
    "pose": {"game_time": "POSE_GAME_TIME", "hide": "POSE_HIDE"},
    "rail_key": {"time": "KEY_TIME", "forward": "KEY_AIM", "roll": "KEY_ROLL", "fov": "KEY_FOV"},
    "direct_rules": {"ball": "DIRECT_BALL"},
}
# Every Object has a `set`, and `join` opens a client, not a host.
RENAMED = {"set": "set_number", "host_join": "join"}

# methods.c: (name, needs, result, optional, arguments).
Written = tuple[str, str, str, int, dict[str, str]]
ERRORS: list[Written] = [("last_error", "NOTHING", "STRING", 0, {}),
                         ("last_code", "NOTHING", "INT", 0, {})]
CLOSING: list[Written] = [("close", "IDLE", "INT", 0, {}), ("is_open", "NOTHING", "BOOL", 0, {})]
CHANGE = {"camera": "STRING", "values": "DICTIONARY"}
WRITTEN: dict[str, list[Written]] = {
    "client": [("stage", "HANDLE", "INT", 0, CHANGE),
               ("set_camera", "HANDLE", "INT", 1, {**CHANGE, "blend": "DICTIONARY"}),
               ("get_value", "HANDLE", "NIL", 0, {"camera": "STRING", "param": "NIL"}),
               ("get_current", "HANDLE", "NIL", 0, {"camera": "STRING", "param": "NIL"}),
               ("set_walls", "HANDLE", "INT", 0, {"walls": "NIL"}),
               ("room_level", "HANDLE", "CamsyncLevel", 0, {}),
               ("next_record", "HANDLE", "DICTIONARY", 0, {})],
    "level": [("mesh", "HANDLE", "DICTIONARY", 0, {})],
}
NOT_GENERATED = {"get", "get_current", "set_walls", "room_level", "next_record", "level_mesh",
                 "last_error"}


def short(name: str) -> str:
    return name.removeprefix("camsync_").removesuffix("_ex")


def class_name(owner: str) -> str:
    return "Camsync" + owner.title().replace("_", "")


def widest(struct: str) -> str:
    return struct + "_ex" if struct + "_ex" in STRUCTS else struct


def plain(kind: str) -> str:
    return f"&cs_plain[CS_{kind}]"


def members(struct: str, prefix: str = "") -> Iterator[tuple[str, Variable]]:
    """(path, member), with those of a struct inside in its place."""
    for member in STRUCTS[struct]:
        if member.type in STRUCTS:
            yield from members(member.type, f"{prefix}{member.name}.")
        else:
            yield prefix + member.name, member


def member_kind(member: Variable) -> str:
    if member.stars:
        return TEXT_KINDS.get(member.name, "TEXT") if member.type == "char" else "BYTES"
    if member.type == "double" and member.lengths:
        return {"3": "VECTOR", "4": "QUATERNION"}[member.lengths[-1]]
    return {"char": "CHARS", "uint64_t": "IDS"}[member.type] if member.lengths else \
        SCALARS[member.type]


def describe_struct(struct: str) -> str:
    name, every = short(struct), list(members(struct))
    paths = {member.name: path for path, member in every}
    rows = []

    def row(key: str, kind: str, path: str, companion: str = "", bit: str = "0") -> None:
        beside = f"offsetof({struct}, {paths[companion]})" if companion else "0"
        rows.append(f'    {{"{key}", CS_{kind}, offsetof({struct}, {path}), {beside}, {bit}}},\n')

    for path, member in every:
        kind, flag = member_kind(member), FLAGS.get(name, {}).get(member.name)
        if member.name in ("size", "reserved", "bone_mask") or member.name.endswith("_size"):
            continue
        if member.name == "bones":
            for index, bone in enumerate(table.choices()["BONE"]):
                row(bone, kind, f"{path}[{index}]", "bone_mask", str(1 << index))
        elif flag:
            row(member.name, kind, path, "flags", f"CAMSYNC_{flag}")
        else:
            counts = {"IDS": "player_count", "BYTES": member.name.replace("_data", "_size")}
            row(member.name, kind, path, counts.get(kind, ""))
    initial = [f".{paths[key]} = {value}" for key, value in
               (("size", f"sizeof({struct})"), ("axes", "CAMSYNC_AXES_GODOT")) if key in paths]
    return (f"static const {struct} initial_{name} = {{{', '.join(initial)}}};\n" if initial else
            f"static const {struct} initial_{name};\n") + (
        f"static const cs_field fields_{name}[] = {{\n{''.join(rows)}    {{0}}}};\n"
        f"const cs_type cs_type_{name} = "
        f"{{CS_STRUCT, sizeof({struct}), &initial_{name}, fields_{name}}};\n")


def method_row(name: str, run: str, needs: str, result: str, optional: int,
               arguments: dict[str, str]) -> str:
    def argument(key: str, kind: str) -> str:
        return f'{{"{key}", GD_OBJECT, "{kind}"}}' if kind.startswith("Camsync") else \
            f'{{"{key}", GD_{kind}, ""}}'

    listed = "".join(argument(*each) + ", " for each in arguments.items())
    return (f'    {{"{name}", {run}, CS_NEEDS_{needs}, {argument("", result)}, {optional}, '
            f"{{{listed}{{0}}}}}},\n")


@dataclass
class Method:
    """One function's wrapper, built up an argument at a time."""

    function: Function
    owner: str = ""
    needs: str = "HANDLE"
    arguments: dict[str, str] = field(default_factory=dict)  # name: Godot's type
    setup: list[str] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    outputs: dict[str, tuple[str, str]] = field(default_factory=dict)  # name: (type, expression)

    def __post_init__(self) -> None:
        left = list(self.function.arguments)
        if self.name == "level_cast":  # its level is a callback's void pointer
            left[0] = Variable("camsync_level", 1, True, "level", [])
        if left and left[-1].type in HANDLES and left[-1].stars == 2:
            self.owner, self.needs = short(left.pop().type), "CLOSING"
        elif left and left[0].type in HANDLES:
            self.owner = short(left.pop(0).type)
            self.passed.append("call->self->handle")
        while left:
            self.add(left.pop(0), left)
        if self.needs == "CLOSING":
            self.setup.append(f"camsync_{self.owner} *opened = NULL;")
            self.passed.append("&opened")

    @property
    def name(self) -> str:
        return short(self.function.result.name)

    def source(self, name: str, godot_type: str) -> str:
        """Adds an argument of the method, and gives the start of a call that converts it."""
        self.arguments[name] = godot_type
        return f'&call->conversion, "{name}", call->arguments[{len(self.arguments) - 1}]'

    def add(self, each: Variable, left: list[Variable]) -> None:
        counts = [other.name for other in left[:2] if other.name.endswith("count")]
        if each.type in HANDLES:
            self.setup.append(f"void *{each.name} = cs_call_handle(call, {len(self.arguments)}, "
                              f"&cs_class_{short(each.type)});")
            self.arguments[each.name] = class_name(short(each.type))
            self.passed.append(each.name)
        elif each.const and each.type == "void":
            source = self.source(each.name, "PACKED_BYTE_ARRAY")
            self.setup += ["uint32_t size;",
                           f"const void *{each.name} = cs_from_bytes({source}, &size);"]
            self.passed += [each.name, left.pop(0).name]
        elif each.const and counts and (each.type, each.stars) != ("char", 1):
            self.add_array(each, counts[0], left)
        elif each.const or not each.stars:
            self.add_value(each)
        elif (self.name, each.name) in (("fit", "pose"), ("convert_point", "xyz")):
            self.add_value(each)
            struct = each.type in STRUCTS
            self.give(each, f"&cs_type_{short(each.type)}" if struct else plain("VECTOR"),
                      "DICTIONARY" if struct else "NIL")
        else:
            self.add_output(each, left)

    def add_array(self, each: Variable, count: str, left: list[Variable]) -> None:
        kinds = {**SCALARS, "char": "STRING", "float": "VERTEX"}
        kind = "VECTOR" if each.name == "points" else kinds.get(each.type)
        item = plain(kind) if kind else f"&cs_type_{short(each.type)}"
        length, name = f"{each.name}_length", "vertices" if kind == "VERTEX" else each.name
        self.setup += [f"uint32_t {length};", f"const void *{each.name} = "
                       f"cs_from_array({self.source(name, 'NIL')}, {item}, &{length});"]
        if self.passed and f"{self.passed[-1]}_length;" in " ".join(self.setup):
            self.require(f"{length} == {self.passed[-1]}_length", name,
                         f"must be as long as {self.passed[-1]}")
        if count == "triangle_count":
            self.require(f"{length} % 3 == 0", name, "must be three for each triangle")
            length += " / 3"
        self.passed.append(each.name)
        if left[0].name == count:
            left.pop(0)
            self.passed.append(length)

    def require(self, condition: str, name: str, problem: str) -> None:
        self.setup.append(f"if (!({condition})) cs_conversion_fail(&call->conversion, "
                          f'CAMSYNC_E_INVALID, "{name}", "{problem}");')

    def add_value(self, each: Variable) -> None:
        name = each.name
        if each.type in STRUCTS:
            inner = f".{short(each.type)}" if widest(each.type) != each.type else ""
            declared, passed = f"{widest(each.type)} {name}", f"&{name}{inner}"
            type_, godot_type = f"&cs_type_{short(each.type)}", "DICTIONARY"
        else:
            kind, declared = (
                (TEXT_KINDS.get(name, "TEXT"), f"const char *{name}") if each.type == "char" else
                ({"double": "VECTOR"}[each.type], f"double {name}[3]") if each.stars else
                (SCALARS[each.type], f"{each.type} {name}"))
            passed, type_ = name, plain(kind)
            godot_type = "BOOL" if name == "loop" else GODOT_TYPES[kind]
        self.setup += [f"{declared};",
                       f"cs_from_variant({self.source(name, godot_type)}, {type_}, &{name});"]
        self.passed.append(passed)

    def give(self, each: Variable, type_: str, godot_type: str) -> None:
        self.outputs[each.name] = godot_type, f"cs_to_variant({type_}, &{each.name})"

    def add_output(self, each: Variable, left: list[Variable]) -> None:
        name = each.name
        if each.type in STRUCTS:
            self.setup.append(f"{each.type} {name} = initial_{short(each.type)};")
            self.passed.append(f"&{name}")
            self.give(each, f"&cs_type_{short(each.type)}", "DICTIONARY")
        elif left and left[0].name == "capacity":
            left.pop(0)
            self.setup.append(f"void *{name} = cs_conversion_allocate(&call->conversion, "
                              f"{OUT_CAPACITY} * sizeof({each.type}));")
            self.passed += [name, str(OUT_CAPACITY)]
            self.outputs[name] = "ARRAY", (f"cs_to_array({plain(SCALARS[each.type])}, {name}, "
                                           f"result < {OUT_CAPACITY} ? result : {OUT_CAPACITY})")
        elif name == "datagram":
            self.setup.append("char datagram[CAMSYNC_DATAGRAM_SIZE];")
            self.passed.append(name)
            self.outputs[name] = "PACKED_BYTE_ARRAY", "gd_bytes(datagram, result)"
        else:
            kind, length = (
                ("CHARS", "CAMSYNC_TOKEN_SIZE") if each.type == "char" else
                {"xyz": ("VECTOR", "3"), "angles": ("VECTOR", "3"), "position": ("VECTOR", "3"),
                 "rotation": ("QUATERNION", "4"), "matrix": ("MATRIX", "16"),
                 "shown": ("DOUBLE", "1")}[name] if each.type in ("double", "float") else
                (SCALARS[each.type], "1"))
            self.setup.append(f"{each.type} {name}[{length}] = {{0}};")
            self.passed.append(name)
            # A vector or a number has no empty value to stand for a failure, so that gives null.
            self.give(each, plain(kind), "STRING" if kind == "CHARS" else "NIL")

    def ending(self) -> tuple[str, list[str]]:
        """Godot's type for the result, and the lines that make the call and return."""
        result = self.function.result
        called = f"{result.name}({', '.join(self.passed)})"
        if result.type == "void":
            return "INT", [f"{called};", "return gd_int(CAMSYNC_OK);"]
        if result.type != "int32_t":
            godot_type, make = {"char": ("STRING", "gd_text"), "double": ("FLOAT", "gd_float"),
                                "uint64_t": ("INT", "gd_int")}[result.type]
            return godot_type, [f"return {make}({called});"]
        lines = [f"int32_t result = {called};", "if (!cs_call_check(call, result)) return GD_NULL;"]
        if self.name == "solve":  # the default pose, whose flags lack POSE_READY
            lines.insert(1, "if (result == CAMSYNC_E_NOT_READY) result = CAMSYNC_OK;")
        lines += ["call->self->handle = opened;"] * (self.needs == "CLOSING")
        if not self.outputs:
            return "INT", lines + ["return gd_int(result);"]
        godot_type, value = next(iter(self.outputs.values()))
        if len(self.outputs) > 1:
            godot_type, value = "DICTIONARY", "made"
        if self.name.endswith(("poll", "next_datagram")):
            lines.append(f"if (!result) return gd_empty(GD_{godot_type});")
        if len(self.outputs) > 1:
            lines += ["gd_variant made = gd_empty(GD_DICTIONARY);",
                      *(f'gd_set(&made, gd_text("{name}"), {each});'
                        for name, (_, each) in self.outputs.items())]
        return godot_type, lines + [f"return {value};"]

    def definition(self) -> str:
        lines = [*self.setup, "if (cs_call_failed(call)) return GD_NULL;", *self.ending()[1]]
        body = "".join(f"    {line}\n" for line in lines)
        return f"static gd_variant run_{self.name}(cs_call *call) {{\n{body}}}\n"

    def row(self) -> str:
        names = list(self.arguments)
        optional = next((i for i, name in enumerate(reversed(names)) if name not in OPTIONAL),
                        len(names))
        name = RENAMED.get(self.name, self.name.removeprefix(f"{self.owner}_"))
        return method_row(name, f"run_{self.name}", self.needs, self.ending()[0], optional,
                          self.arguments)


def describe_class(owner: str, methods: list[Method], closer: Function | None) -> str:
    rows = [method.row() for method in methods if method.owner == owner]
    rows += [method_row(each[0], f"cs_run_{each[0]}", *each[1:]) for each in
             WRITTEN.get(owner, []) + ERRORS + CLOSING * bool(closer)]
    text = f"static const cs_method methods_{owner}[] = {{\n{''.join(rows)}    {{0}}}};\n"
    if closer:
        called = f"{closer.result.name}(handle);"
        body = f"{called} return 0;" if closer.result.type == "void" else f"return {called}"
        text += f"static int32_t close_{owner}(void *handle) {{ {body} }}\n"
    close = f"close_{owner}" if closer else "NULL"
    return text + (f'const cs_class cs_class_{owner} = {{"{class_name(owner)}", {close}, '
                   f"methods_{owner}}};\n")


def param_kinds() -> str:
    kinds = {"CHOICE": "TEXT", "NAME": "TEXT",
             **{same: same for same in ("FLAG", "VECTOR", "PLAYER", "GROUP", "LIST")}}
    cases = "".join(f"    case {param.id}: return CS_PARAM_{kinds[param.type]};\n"
                    for param in table.params() if param.type in kinds)
    return (f"cs_param_kind cs_param_kind_of(int32_t param) {{\n    switch (param) {{\n{cases}"
            "    default: return CS_PARAM_NUMBER;\n    }\n}\n")


def source() -> str:
    # Of a function and its _ex form, the _ex form is kept, under the shorter name.
    functions = {short(each.result.name): each for each in
                 sorted(declarations.functions(), key=lambda each: each.result.name)}
    closers = {short(each.arguments[0].type): each for name, each in functions.items()
               if name.endswith("close")}
    methods = [Method(each) for name, each in functions.items()
               if name not in NOT_GENERATED and not name.endswith("close")]
    owners = ["", *map(short, HANDLES)]
    constants = [name for enum in declarations.enums() for name in enum]
    return "\n".join([
        "/* Generated by tools/godot4_api.py. */", '#include "client/bindings/godot4/api.h"',
        *(f"#include <{path.name}>" for path in sorted(table.ROOT.glob("client/include/*.h"))),
        *(f"extern const cs_class cs_class_{owner};" for owner in owners),
        *(describe_struct(struct) for struct in STRUCTS if widest(struct) == struct),
        *(method.definition() for method in methods),
        *(describe_class(owner, methods, closers.get(owner)) for owner in owners),
        "const cs_class *const cs_classes[] = {",
        *(f"    &cs_class_{owner}," for owner in owners), "    NULL};",
        "const cs_constant cs_constants[] = {",
        *(f'    {{"{name}", CAMSYNC_{name}}},' for name in constants), "    {0}};", param_kinds()])


if __name__ == "__main__":
    print(source())
