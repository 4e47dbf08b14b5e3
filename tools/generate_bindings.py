"""The raw halves of the C#, Lua and Godot bindings."""

import re

import declarations
import table
from declarations import Function, Variable

NOTICE = "Generated from camsync.h and the parameter table by `./run generate`."


def constants() -> list[tuple[str, int]]:
    return [member for members in declarations.enums() for member in members.items()]


def kind(param: table.Param) -> str:
    """Which setter and getter a parameter takes."""
    return {"PLAYER": "player", "GROUP": "group", "VECTOR": "vector", "FLAG": "flag",
            "CHOICE": "text", "NAME": "text", "LIST": "list"}.get(param.type, "number")


def lua_classes() -> list[str]:
    """The structs, for an editor's completion and the type checker."""
    lines = []
    for name, fields in declarations.structs().items():
        lines += ["", f"---@class {name}: ffi.cdata*"]
        for field in fields:
            plain = not (field.stars or field.lengths or field.type == "uint64_t"
                         or field.type.startswith("camsync_"))
            lines.append(f"---@field {field.name} {'number' if plain else 'any'}")
    return lines


def lua() -> str:
    text = re.sub(r"enum \{.*?\};|CAMSYNC_API ", "", declarations.bare(), flags=re.S)
    values = dict(constants())
    text = re.sub(r"CAMSYNC_(\w+)", lambda name: str(values[name[1]]), text)
    lines = [re.sub(r"^ {5,}", " " * 8, line.rstrip()) for line in text.splitlines()]
    return "\n".join([
        f"-- {NOTICE}", 'require("ffi").cdef([[', *filter(None, lines), "]])", *lua_classes(), "",
        "return {", "    constants = {",
        *(f"        {name} = {value}," for name, value in constants()),
        "    },", "    kinds = {",
        *(f'        [{p.id}] = "{kind(p)}", -- {p.name}' for p in table.params()),
        "    },", "}", ""])


def gdscript() -> str:
    return "\n".join([
        f"# {NOTICE}", "extends Reference", "",
        *(f"const {name}: int = {value}" for name, value in constants() if name != "OK"),
        "", "const BONES: Dictionary = {",
        *(f'\t"{bone}": BONE_{bone.upper()},' for bone in table.choices()["BONE"]), "}",
        "", "const KINDS: Dictionary = {",
        *(f'\t{p.constant}: "{kind(p)}",' for p in table.params()), "}", ""])


SCALARS = {"int32_t": "int", "uint32_t": "uint", "int64_t": "long", "uint64_t": "ulong",
           "uint8_t": "byte", "double": "double", "float": "float", "char": "byte", "void": "void"}
# UnityEngine has a Pose and an Event of its own.
RENAMED = {"camsync_pose": "CameraPose", "camsync_event": "RoomEvent", "EVENT": "EventKind",
           "RECORD": "RecordKind", "CHANGE": "ChangeKind",
           "OK": "ErrorCode", "TARGET": "Param",
           "NAME": "Sizes", "DATAGRAM": "DatagramSizes", "LEVEL": "LevelLimits"}
ARRAYS = {("3",): "Vec3", ("4",): "Quat", ("9", "3"): "Bones"}


def pascal(name: str) -> str:
    return name.removeprefix("camsync_").title().replace("_", "")


def enum_of(field: Variable) -> str:
    """A field whose comment starts with CAMSYNC_POSE_ holds the constants of POSE."""
    match = re.match(r"CAMSYNC_([A-Z]+)_", field.comment)
    return match[1] if match else "E" if field.name == "code" else ""


def is_flags(prefix: str) -> bool:
    return any(field.name == "flags" and enum_of(field) == prefix
               for fields in declarations.structs().values() for field in fields)


def enum_name(prefix: str) -> str:
    plain = pascal(prefix) + ("Flags" if is_flags(prefix) else "")
    return RENAMED.get("OK" if prefix == "E" else prefix, plain)


def csharp_enum(members: dict[str, int]) -> list[str]:
    prefix = next(iter(members)).split("_")[0]
    strip = {"OK": "E_", "TARGET": "", "NAME": ""}.get(prefix, prefix + "_")
    helps = {p.constant: p.help for p in table.params() if prefix == "TARGET"}
    lines = ["[Flags]"] * is_flags(prefix) + [f"public enum {enum_name(prefix)}", "{"]
    for name, value in members.items():
        if name in helps:
            lines.append(f"    /// <summary>{helps[name]}</summary>")
        lines.append(f"    {pascal(name.removeprefix(strip))} = {value},")
    return lines + ["}"]


def csharp_type(variable: Variable) -> str:
    if variable.type in declarations.handles():
        return "IntPtr" + "*" * (variable.stars - 1)
    return {**SCALARS, **RENAMED}.get(variable.type, pascal(variable.type)) + "*" * variable.stars


def csharp_field(field: Variable) -> list[str]:
    name = pascal(field.name)
    if field.lengths and tuple(field.lengths) not in ARRAYS:
        size = dict(constants())[field.lengths[0].removeprefix("CAMSYNC_")]
        if field.type != "char":
            return [f"public fixed {SCALARS[field.type]} {name}[{size}];"]
        return [f"fixed byte {field.name}[{size}];",
                f"public string {name} {{ get {{ fixed (byte* utf8 = {field.name}) "
                "return Utf8.Decode(utf8); } }"]
    kind_ = (ARRAYS[tuple(field.lengths)] if field.lengths else
             enum_name(enum_of(field)) if enum_of(field) else csharp_type(field))
    note = [f"/// <summary>{field.comment}</summary>"] * bool(
        field.comment and "CAMSYNC_" not in field.comment)
    return note + [f"public {kind_} {name};"]


def csharp_struct(name: str, fields: list[Variable]) -> list[str]:
    return ["[StructLayout(LayoutKind.Sequential)]",
            f"public unsafe partial struct {RENAMED.get(name, pascal(name))}", "{",
            *(f"    {line}" for field in fields for line in csharp_field(field)), "}"]


def csharp_bones() -> list[str]:
    names = ", ".join(pascal(name) for name in table.choices()["BONE"])
    return ["[StructLayout(LayoutKind.Sequential)]", "public struct Bones", "{",
            f"    public Vec3 {names};", "}"]


def csharp_arguments(function: Function) -> str:
    return ", ".join(
        ("byte[]" if (each.type, each.const, each.stars) == ("char", True, 1) else
         csharp_type(each))
        + f" @{each.name}" for each in function.arguments)


def csharp_functions() -> list[str]:
    lines = ["/// <summary>All of camsync.h, as it is. Text is UTF-8 and ends in a NUL.</summary>",
             "public static unsafe class Native", "{",
             "    const CallingConvention C = CallingConvention.Cdecl;"]
    for each in declarations.functions():
        lines += ['    [DllImport("camsync", CallingConvention = C)]',
                  f"    public static extern {csharp_type(each.result)} {each.result.name}"
                  f"({csharp_arguments(each)});"]
    return lines + ["}"]


def csharp() -> str:
    parts = [csharp_enum(members) for members in declarations.enums()] + [csharp_bones()]
    parts += [csharp_struct(*each) for each in declarations.structs().items()]
    parts += [["[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
               f"public unsafe delegate {csharp_type(each.result)} {pascal(each.result.name)}"
               f"({csharp_arguments(each)});"] for each in declarations.callbacks()]
    parts.append(csharp_functions())
    body = "\n".join("".join(f"    {line}\n" for line in part) for part in parts)
    return (f"// <auto-generated>{NOTICE}</auto-generated>\nusing System;\n"
            f"using System.Runtime.InteropServices;\n\nnamespace Camsync\n{{\n{body}}}\n")


def files() -> dict[str, str]:
    return {"client/bindings/csharp/Native.cs": csharp(),
            "client/bindings/lua/camsync_ffi.lua": lua(),
            "client/bindings/godot/addons/camsync/constants.gd": gdscript()}
