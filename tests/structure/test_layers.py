"""Dependencies between source files point one way, by what they call and by what they include."""

import graphlib
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from programs import BUILD, ROOT

TOPS = "proto", "udp", "client", "server"
# From the top down. A folder may use the rows below its own, and its own row.
CLIENT_LAYERS = [
    ["client/cli", "client/demo", "client/examples", "client/bindings", "client/wasm"],
    ["client/formats", "client/level/import"],
    ["client/native", "client/director"],
    ["client/api"],
    ["client/frame"],
    ["client/prediction", "client/replica", "client/players", "client/following"],
    ["client/source"],
    ["client/net", "client/level"],
]
SERVER_LAYERS = [["server"], ["server/hub"]]
BASE_LAYERS = [["udp", "proto/json"], ["proto"]]
# These hold no state of the client: the solver takes values and returns values.
LEAVES = {"client/solver": ["proto"]}
# The daemon reads an uploaded level with the client's readers, and a game can host a room.
CROSSINGS = {("server", "client/level/import"), ("server", "client/level"),
             ("client/native", "server/hub")}

WITHOUT_IO = ("proto/", "server/hub/", "client/solver/", "client/frame/", "client/prediction/",
              "client/replica/", "client/players/", "client/following/", "client/source/",
              "client/net/")
IO = re.compile(r"(__)?(f?open(at)?(64)?|f?read|f?write|f?printf|f?puts|socket|send(to|msg)?"
                r"|recv(from|msg)?|poll|time|clock_gettime|gettimeofday|nanosleep|exit)(_chk)?"
                r"|(uv|enet|lws)_\w+")


def is_product(path):
    return path.split("/")[0] in TOPS and "/node_modules/" not in path


@pytest.fixture(scope="module")
def symbols():
    """For each compiled source file, the symbols that it defines and those that it uses."""
    sources = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = os.path.relpath(entry["file"], ROOT)
        built = Path(entry["directory"], re.search(r" -o (\S+)", entry["command"])[1])
        if is_product(source) and built.exists():
            sources[str(built)] = source
    found = {source: (set(), set()) for source in sources.values()}
    for line in subprocess.check_output(["nm", "-gPA", *sources], text=True).splitlines():
        built, _, symbol = line.rpartition(": ")
        name, kind = symbol.split()[:2]
        if kind in "TDRBU" and name != "main":
            found[sources[built]][kind == "U"].add(name)
    assert all(found["proto/error.c"]) and "server/main.c" in found
    return found


@pytest.fixture(scope="module")
def calls(symbols):
    """{file: {file that it uses: for what}}"""
    homes, graph = {}, {path: {} for path in symbols}
    for path, (defined, _) in symbols.items():
        for name in defined:
            homes.setdefault(name, []).append(path)
    for path, (_, used) in symbols.items():
        for name in sorted(used & homes.keys()):
            # Two programs may each define a name; the nearer is the one that is linked.
            home = max(homes[name], key=lambda other: len(os.path.commonpath([path, other])))
            graph[path][home] = name
    return graph


@pytest.fixture(scope="module")
def includes():
    """As `calls`, with a header and its source as one. Anyone may include the public headers."""
    graph = {}
    for top in TOPS:
        for path in (ROOT / top).rglob("*.[ch]"):
            module = str(path.relative_to(ROOT).with_suffix(""))
            for header in re.findall(r'^#include "(.+)\.h"', path.read_text(), re.M):
                if is_product(header) and header != module and "/include/" not in header:
                    graph.setdefault(module, {})[header] = f"{path.name} includes it"
    assert "proto/room" in graph
    return graph


def circles(graph):
    """Describes circles until none is left, breaking each at its first link."""
    graph, found = {path: dict(used) for path, used in graph.items()}, []
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return found
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            found.append(circle[0] + "".join(f" -> {to} ({graph[path][to]})"
                                             for path, to in zip(circle, circle[1:])))
            del graph[circle[0]][circle[1]]


def folder_of(path):
    known = [*LEAVES, *sum(CLIENT_LAYERS + SERVER_LAYERS + BASE_LAYERS, [])]
    inside = [folder for folder in known if path.startswith(folder + "/")]
    assert inside, f"give the folder of {path} a layer in this test"
    return max(inside, key=len)


def may_use(user, used):
    if user == used or (user, used) in CROSSINGS:
        return True
    if user in LEAVES:
        return used in LEAVES[user]
    for layers in CLIENT_LAYERS + [list(LEAVES)] + BASE_LAYERS, SERVER_LAYERS + BASE_LAYERS:
        for depth, row in enumerate(layers):
            if user in row and used in sum(layers[depth:], []):
                return True
    return False


def against_the_layers(graph):
    return [f"{path} -> {to} ({why})" for path, used in graph.items() for to, why in used.items()
            if not may_use(folder_of(path), folder_of(to))]


def test_the_checks_find_a_circle_and_a_call_upward():
    graph = {"proto/a": {"client/net/b": "f"}, "client/net/b": {"proto/a": "g"}}
    assert len(circles(graph)) == 1
    assert against_the_layers(graph) == ["proto/a -> client/net/b (f)"]


@pytest.mark.parametrize("by", ["calls", "includes"])
def test_no_source_files_depend_on_each_other_in_a_circle(request, by):
    found = circles(request.getfixturevalue(by))
    assert not found, "\n".join(["", *found])


@pytest.mark.parametrize("by", ["calls", "includes"])
def test_no_layer_uses_one_above_it(request, by):
    found = against_the_layers(request.getfixturevalue(by))
    assert not found, "\n".join(["", *found])


def test_the_hub_and_the_clients_core_do_no_io(symbols):
    assert not [(path, name) for path, (_, used) in symbols.items() if path.startswith(WITHOUT_IO)
                for name in used if IO.fullmatch(name)]
