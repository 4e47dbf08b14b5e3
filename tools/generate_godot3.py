"""What the Godot 3 binding needs to call any function of the headers: see api.gd and api.c."""

import json
import math

import declarations
from declarations import Function, Variable

NOTICE = "Generated from the public headers by `./run generate`."
SCALARS = {"void": 1, "char": 1, "int32_t": 4, "uint32_t": 4, "float": 4}  # the rest have 8 bytes
Layout = tuple[int, int, dict[str, tuple[int, str, int]]]  # size, alignment and fields


def spelled(variable: Variable) -> str:
    name = "handle" if variable.type in declarations.handles() else variable.type
    return "const " * variable.const + name.removeprefix("camsync_") + "*" * variable.stars


def callable_functions() -> list[Function]:
    """A callback cannot be passed by address; client.gd has set_walls."""
    callbacks = {each.result.name for each in declarations.callbacks()}
    return [each for each in declarations.functions()
            if not any(argument.type in callbacks for argument in each.arguments)]


def layouts() -> dict[str, Layout]:
    """As on x86-64. A field is its offset, its type, and its count if it is an array."""
    values = {f"CAMSYNC_{name}": value for members in declarations.enums()
              for name, value in members.items()}
    found: dict[str, Layout] = {}
    for name, members in declarations.structs().items():
        end, widest, fields = 0, 1, {}
        for field in members:
            kind = spelled(field)
            size, alignment = found[kind][:2] if kind in found else (SCALARS.get(kind, 8),) * 2
            count = math.prod(values.get(length) or int(length) for length in field.lengths)
            offset = end + -end % alignment
            fields[field.name] = (offset, kind, count if field.lengths else 0)
            end, widest = offset + size * count, max(widest, alignment)
        found[name.removeprefix("camsync_")] = (end + -end % widest, widest, fields)
    return found


def declared() -> str:
    lines = [f"# {NOTICE}", "extends Reference", "",
             f"const SCALARS: Dictionary = {json.dumps(SCALARS)}", "",
             "const STRUCTS: Dictionary = {"]
    lines += [f'\t"{name}": {json.dumps({"size": size, "fields": fields})},'
              for name, (size, _, fields) in layouts().items()]
    lines += ["}", "", "# The result's type, and then the arguments'.",
              "const FUNCTIONS: Dictionary = {"]
    lines += [f'\t"{each.result.name.removeprefix("camsync_")}": '
              f"{json.dumps([spelled(part) for part in [each.result, *each.arguments]])},"
              for each in callable_functions()]
    return "\n".join(lines + ["}", ""])


def call(function: Function) -> list[str]:
    result = function.result
    lines = [f"EXPORT(call_{result.name.removeprefix('camsync_')}) {{"]
    for each in function.arguments:
        kind, reader = (("void *", "address") if each.stars else
                        (f"{each.type} ", "real" if each.type == "double" else "int"))
        lines.append(f"    {kind}{each.name} = cs_call_{reader}(call);")
    made = f"{result.name}({', '.join(each.name for each in function.arguments)})"
    if result.type == "void":
        return lines + [f"    {made};", "    return cs_call_end(call, 0);", "}", ""]
    if result.type == "double":
        return lines + [f"    return cs_call_end_real(call, {made});", "}", ""]
    return lines + [f"    return cs_call_end(call, (intptr_t){made});", "}", ""]


def calls() -> str:
    return "\n".join([f"/* {NOTICE} */", "",
                      *(line for each in callable_functions() for line in call(each))])


def files() -> dict[str, str]:
    return {"client/bindings/godot/calls.inc": calls(),
            "client/bindings/godot/addons/camsync/declared.gd": declared()}
