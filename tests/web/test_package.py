"""The npm package, installed from its tarball in a project outside the checkout."""

import json
import math
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from browser import Browser
from building import run
from cues import cue, solve, write_lines
from keys import make_key, make_token
from playing import SHOW
from programs import ENV, ROOT, camsync, json_lines, wait_for
from sdk import make_sdk
from web import http_address, request

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
TOOLS = "vite@8", "three@0.188.0", "@types/three@0.188.0"
# A wall across the runners' way round, as two triangles.
WALL = "v -1 0 1\nv -1 4 1\nv 9 4 1\nv 9 0 1\nf 1 2 3 4\n"


def runner(player, t):
    """Goes round a circle, with a jump in its path at 5 s."""
    angle, shift = 0.9 * t + player, 4 * (t >= 5)
    x, z = 3 * math.sin(angle) + shift, 3 * math.cos(angle)
    return {"t": t, "player": player, "head": [x, 1.6, z], "hips": [x, 0.9, z],
            "facing": math.degrees(angle) + 90, **({"warp": True} if t == 5 else {})}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = shutil.copytree(HERE / "project", tmp_path_factory.mktemp("web") / "game")
    [tarball] = make_sdk("npm").glob("camsync-*.tgz")
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", tarball, *TOOLS,
        cwd=folder)
    public = folder / "public"
    public.mkdir()
    write_lines(public / "show.jsonl", *SHOW)
    write_lines(public / "track.jsonl",
                *(runner(player, step / 20) for step in range(221) for player in (1, 2)))
    (public / "wall.obj").write_text(WALL)
    yield folder
    shutil.rmtree(folder / "node_modules")


def node(project, *arguments):
    return run("node", *arguments, cwd=project)


def check_against_solve(project, poses):
    files = project / "public"
    show = files / "show.jsonl", "--track", files / "track.jsonl", "--to", 10, "--fps", 30
    wanted, unwalled = solve(*show, "--level", files / "wall.obj"), solve(*show)
    assert len(poses) == len(wanted) == 301
    assert max(math.dist(a["position"], b["position"]) for a, b in zip(wanted, unwalled)) > 0.5
    for got, expected in zip(poses, wanted):
        assert math.dist(got["position"], expected["position"]) < 1e-4, expected["t"]
        assert math.dist(got["rotation"], expected["rotation"]) < 1e-5, expected["t"]
        assert got["fov"] == pytest.approx(expected["fov"], abs=1e-3)


def test_in_node_it_gives_the_poses_of_the_command(project):
    check_against_solve(project, json.loads(node(project, "solve.js")))


def test_its_calls_behave_as_the_manual_says(project):
    assert "# fail 0" in node(project, "--test", "--test-reporter=tap", "api.test.js")


def test_every_function_of_the_public_headers_is_offered():
    sources = ROOT / "client/web/src"
    declared = set(re.findall(r"^symbol (\w+)", (ROOT / "client/abi.txt").read_text(), re.M))
    declared -= set(re.findall(r"\bcamsync_\w+(?=\()", "".join(
        path.read_text() for path in ROOT.glob("client/include/camsync_host.h"))))
    used = set(re.findall(r"c\.(camsync_\w+)", "".join(
        path.read_text() for path in sources.glob("*.ts") if path.name != "abi.ts")))
    # Each of these is a special case of one that is used.
    covered = {name.removesuffix("_ex") for name in used} | {"camsync_update"}
    # These need files, or a thread that can sleep.
    assert declared - used - covered == {
        "camsync_wait", "camsync_level_open", "camsync_recorder_open", "camsync_recorder_update",
        "camsync_recorder_close"}


def test_the_manuals_examples_type_check_against_the_installed_types(project):
    examples = re.findall(r"^```ts\n(.*?)^```", (ROOT / "docs/web.md").read_text(), re.S | re.M)
    assert len(examples) >= 3
    for number, text in enumerate(examples):
        (project / f"example{number}.ts").write_text(text)
    run(ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--target", "es2022", "--module",
        "nodenext", "--types", "node", "--typeRoots", ROOT / "node_modules/@types", "game.d.ts",
        *(f"example{number}.ts" for number in range(len(examples))), cwd=project)


def test_a_node_server_makes_tokens_and_directs_a_keyed_daemon(project, start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    daemon = start_daemon("--key", key, "--http", "127.0.0.1:0")
    said = json.loads(node(project, "backend.js", "%s:%d" % http_address(daemon), key))
    room = daemon.get("--room", "match", "--token", said["viewerToken"])
    assert room["program"] == "wide" and room["cameras"]["wide"]["fov"] == 35
    assert said["viewerSees"] == 35
    assert said["refusals"] == {"viewerWrites": "forbidden", "otherKey": "token"}
    camsync("set", "wide", "fov=9", "--server", daemon.address, "--room", "match", "--token",
            said["viewerToken"], status=1)


def test_a_node_server_publishes_its_players_and_level(project, start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    daemon = start_daemon("--key", key, "--http", "127.0.0.1:0")
    token = make_token(key, "director")

    def fetch(route):
        response = request(daemon, f"/api/rooms/default/{route}", token=token)
        return response.data.decode() if response.status == 200 else ""

    with subprocess.Popen(["node", "publish.js", "%s:%d" % http_address(daemon), key],
                          cwd=project) as server:
        try:
            wait_for(lambda: len(json_lines(fetch("track"))) > 20, "the feed", 60)
        finally:
            server.terminate()
    for sample in json_lines(fetch("track")):
        if not sample.get("gone"):
            assert sample["player"] == 5
            assert sample["head"] == pytest.approx([2 * sample["t"], 1.6, 0], abs=0.002)
    assert len(re.findall(r"^f ", fetch("level"), re.M)) == 2
    assert '"name":"Ada"' in fetch("cues") and '"clock":' in fetch("cues")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def browser():
    made = Browser()
    yield made
    made.driver.quit()


@pytest.mark.parametrize("command", ["dev", "preview"])
def test_in_a_vite_project_a_three_js_camera_follows_the_room(project, browser, start_daemon,
                                                              command):
    vite, port = ["node", "node_modules/vite/bin/vite.js"], free_port()
    if command == "preview":
        run(*vite, "build", cwd=project)
    daemon = start_daemon("--http", "127.0.0.1:0", "--http-host", f"127.0.0.1:{port}")
    daemon.run("set", "main", "anchor=1,2,3", "distance=4", "pitch=0", "fov=33")

    def ask(expression):
        return browser.driver.execute_script(f"return window.game && {expression}")

    with subprocess.Popen([*vite, command, "--host", "127.0.0.1", "--port", str(port)], cwd=project,
                          env=ENV, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          text=True) as server:
        try:
            assert any("127.0.0.1" in line for line in server.stdout)
            browser.driver.get(f"http://127.0.0.1:{port}/#%s:%d" % http_address(daemon))
            wait_for(lambda: ask("game.camera.fov") == 33, "the room's camera", 60)
            assert ask("game.camera.position.toArray()") == pytest.approx([1, 2, 7], abs=1e-6)
            daemon.run("set", "main", "yaw=180")
            wait_for(lambda: ask("game.camera.position.z") < 0, "the change", 60)
            assert ask("game.lookingAlong()") == pytest.approx([0, 0, 1], abs=1e-6)
            check_against_solve(project, ask("game.solveShow()"))
            assert browser.errors() == []
        finally:
            browser.driver.get("about:blank")
            server.terminate()


def test_a_track_is_refused_in_the_commands_own_words(project, tmp_path):
    cues = write_lines(tmp_path / "cues.jsonl", cue(0, target=1))
    for line in ('{"t":0,"player":1,"head":[0,1,0],"height":-1.8}',
                 '{"t":0,"t":1,"player":1,"head":[0,1,0]}', '{"t":0,"player":1,"haed":[0,1,0]}'):
        (tmp_path / "bad.jsonl").write_bytes(f"\r\n{line}\r\n".encode("utf-16"))
        refusal = node(project, "read.js", tmp_path / "bad.jsonl").strip()
        said = camsync("solve", cues, "--track", tmp_path / "bad.jsonl", status=2).stderr
        assert refusal.startswith("line 2: ") and refusal.removeprefix("line 2: ") in said
