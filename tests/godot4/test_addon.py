"""The Godot 4 addon. GODOT names the editor to run it in, and GODOT_TEMPLATE an export template."""

import ctypes
import json
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cues import solve, write_lines
from poses import assert_same
from programs import ENV, ROOT, wait_for
from sdk import make_sdk, sdk_lock

pytestmark = pytest.mark.slow

BIG = "18446744073709551557"
GODOT = os.environ.get("GODOT") or shutil.which("godot")
ENGINES = {"GodotPhysics3D": "GodotPhysicsDirectSpaceState3D",
           "Jolt Physics": "JoltPhysicsDirectSpaceState3D"}


@pytest.fixture
def addon(tmp_path):
    made = make_sdk("godot4") / "godot4/addons/camsync"
    with sdk_lock():
        return shutil.copytree(made, tmp_path / "project/addons/camsync")


@pytest.fixture
def libraries(addon):
    return addon / f"linux-{platform.machine()}"


@pytest.fixture
def project(request):
    """The example, with the addon and the cases in it."""
    if not GODOT:
        pytest.skip("there is no Godot 4: name its editor in GODOT")
    folder = request.getfixturevalue("addon").parents[1]
    for source in ROOT / "client/examples/godot4", Path(__file__).parent / "cases":
        shutil.copytree(source, folder, dirs_exist_ok=True)
    godot(folder, "--import")
    return folder


def assert_clean(said):
    assert not re.search("FAILED|SCRIPT ERROR|ERROR: camsync", said), said


def godot(project, *arguments):
    done = subprocess.run([GODOT, "--headless", "--path", project, *arguments], timeout=180,
                          env={**ENV, "HOME": project.parent}, encoding="utf-8",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
    return done.stdout


def play(project, case, settings=""):
    """The lines that a case prints, once it has passed."""
    with open(project / "project.godot", "a") as file:
        file.write(settings)
    (project / "case.tscn").write_text(
        f'[gd_scene format=3]\n[ext_resource type="Script" path="res://{case}.gd" id="1"]\n'
        '[node name="Case" type="Node"]\nscript = ExtResource("1")\n')
    said = godot(project, "case.tscn")
    assert_clean(said)
    assert re.search(r"^passed [1-9]", said, re.M), said
    return said.splitlines()


def check_tag(folder, *game):
    """A server and two clients, each a process: both clients see the auto-director cut."""
    logs, processes = [folder / f"game-{i}.log" for i in range(3)], []

    def start(log, *words):
        with open(log, "w") as file:
            processes.append(subprocess.Popen(
                [*game, "--headless", "--quit-after", "7200", "--", *words], stdout=file,
                stderr=subprocess.STDOUT, env={**ENV, "HOME": folder}))

    try:
        start(logs[0], "host", "0")
        port = wait_for(lambda: re.search(r"port (\d+)\n", logs[0].read_text()), "a server", 60)[1]
        for log in logs[1:]:
            start(log, "join", port)
        wait_for(lambda: all("on air: auto-" in log.read_text() for log in logs), "a cut", 60)
    finally:
        for process in processes:
            process.kill()
            process.wait()
    for log in logs:
        assert_clean(log.read_text())


def symbols(library, which):
    return set(re.findall(r"camsync_\w+", subprocess.check_output(["nm", "-Dj", which, library],
                                                                  text=True)))


def test_it_calls_every_function_of_the_library_or_its_ex_form(libraries):
    called = symbols(libraries / "libcamsync_godot.so", "--undefined-only")
    exported = symbols(libraries / "libcamsync.so", "--defined-only")
    assert len(exported) > 100
    assert {name for name in exported - called if name + "_ex" not in called} == set()


def test_it_finds_its_library_beside_it_and_declines_a_godot_that_lacks_a_function(libraries):
    extension = ctypes.CDLL(libraries / "libcamsync_godot.so")
    extension.camsync_godot_init.restype = ctypes.c_uint8
    for address, loads in (1, 1), (None, 0):
        lookup = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(lambda name: address)
        assert extension.camsync_godot_init(lookup, None, ctypes.create_string_buffer(64)) == loads


def test_values_errors_and_lifetimes_cross_into_gdscript(project):
    play(project, "api")


@pytest.mark.parametrize("threaded", ["false", "true"])
@pytest.mark.parametrize("engine", ENGINES)
def test_the_nodes_follow_a_skeleton_and_keep_clear_of_walls(project, engine, threaded):
    settings = f'[physics]\n3d/physics_engine="{engine}"\n3d/run_on_separate_thread={threaded}\n'
    assert f"physics {ENGINES[engine]}" in play(project, "nodes", settings)


def test_two_clients_of_the_example_show_the_servers_shot(project):
    play(project, "match")


def test_the_example_runs_on_godot_s_enet(project, tmp_path):
    check_tag(tmp_path, GODOT, "--path", project)


def test_the_example_runs_as_an_exported_game(project, tmp_path):
    if not (template := os.environ.get("GODOT_TEMPLATE")):
        pytest.skip("GODOT_TEMPLATE does not name a release template for Linux")
    with open(project / "export_presets.cfg", "a") as file:
        file.write(f'custom_template/release="{template}"\n')
    godot(project, "--export-release", "Linux", tmp_path / "tag.x86_64")
    shutil.rmtree(project)
    check_tag(tmp_path, tmp_path / "tag.x86_64")


def test_it_follows_a_moving_player_frame_for_frame_as_solve_does(project, daemon, tmp_path):
    daemon.run("set", "main", f"target={BIG}", "spin=20", "shake=2", "fov=40")
    daemon.run("set", "main", "bone=left_hand", "distance=5", "--blend", 1)
    log = shutil.copy(*daemon.data.glob("*.camlog"), project / "show.camlog")
    poses = [json.loads(line[5:]) for line in play(project, "replay") if line.startswith("pose ")]
    track = write_lines(tmp_path / "track.jsonl", *(
        {"t": t, "player": BIG, "facing": 30, "head": [x, 1.75, 2], "left_hand": [x, 1, 2.5]}
        for t, x in ((0, 1), (2, 5))))
    solved = solve(log, "--to", 2, "--track", track)
    assert len(poses) == len(solved) == 121
    for pair in zip(poses, solved):
        assert_same(*pair)
