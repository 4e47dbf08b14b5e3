"""Each binding, in its real runtime. The programs in cases/ play the same cases."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cues import solve, write_lines
from keys import make_key
from poses import assert_same
from programs import BUILD, ENV, ROOT, camsync, json_lines

sys.path.append(str(ROOT / "tools"))
import declarations  # noqa: E402
import generate_bindings  # noqa: E402

pytestmark = pytest.mark.slow

CASES, BINDINGS = Path(__file__).parent / "cases", ROOT / "client/bindings"
BIG, CAMERA = "18446744073709551557", "カメラ 🎥"
ALL, WITH_STRUCTS = ["csharp", "lua", "godot"], ["csharp", "lua"]


@pytest.fixture(scope="module")
def cases_exe(tmp_path_factory):
    exe = tmp_path_factory.mktemp("mono") / "Cases.exe"
    subprocess.run(["mcs", "-unsafe", "-optimize", f"-out:{exe}", CASES / "Cases.cs",
                    *BINDINGS.glob("csharp/*.cs")], check=True)
    return exe


@pytest.fixture
def play(request, tmp_path):
    """Runs a case, and gives {first field: [the other fields of each such line]}."""
    def run(language, case, argument="", settings=""):
        if language == "godot":
            shutil.copytree(BUILD / "godot/addons", tmp_path / "addons")
            shutil.copy(CASES / "cases.gd", tmp_path)
            (tmp_path / "project.godot").write_text("config_version=4\n" + settings)
            command = ["godot3-server", "-s", "cases.gd"]
        elif language == "lua":
            command = ["luajit", CASES / "cases.lua", case, argument]
        else:
            command = ["mono", request.getfixturevalue("cases_exe"), case, argument]
        env = {"LD_LIBRARY_PATH": BUILD / "lib", "LUA_PATH": BINDINGS / "lua/?.lua", "CASE": case,
               "ARGUMENT": argument, "LC_ALL": "C.UTF-8", "HOME": tmp_path}
        done = subprocess.run(command, cwd=tmp_path, env={**ENV, **env}, capture_output=True,
                              encoding="utf-8", timeout=40)
        complaints = [line for line in done.stderr.splitlines()
                      if "ERROR" in line and "locale" not in line]
        assert (done.returncode, complaints) == (0, []), done.stdout + done.stderr
        said = {}
        for key, *fields in (line.split("\t") for line in done.stdout.splitlines()):
            said.setdefault(key, []).append(fields)
        assert "failed" not in said
        return said

    return run


def sample(t, x):
    return {"t": t, "player": BIG, "facing": 30, "head": [x, 1.75, 2], "left_hand": [x, 1, 2.5]}


def solve_at(daemon, time, track):
    [log] = daemon.data.glob("*.camlog")
    return solve(log, "--from", time, "--to", time, "--track", track)[0]


@pytest.mark.parametrize("language", ALL)
def test_it_directs_a_daemon_and_shows_the_poses_of_its_log(play, language, daemon, tmp_path):
    said = play(language, "live", daemon.address)
    track = write_lines(tmp_path / "track.jsonl", sample(0, 1))
    for pose in said["pose"]:
        assert_same(pose, solve_at(daemon, pose[0], track))
    assert len({pose[1] for pose in said["pose"]}) == 5

    room = daemon.get("--room", "salle é")
    wide, main = room["cameras"]["wide"], room["cameras"][CAMERA]
    assert (room["program"], main["target"], main["bone"]) == (CAMERA, BIG, "left_hand")
    assert (sorted(map(str, wide["group"])), wide["anchor"]) == (["0", BIG], [1, 2, 3])
    assert wide["rail_follow"] and room["rails"]["voie"]["points"] == [[0, 1, 0], [4, 1, 2]]
    assert room["roster"] == [{"id": BIG, "name": "Åsa"}]
    [swing] = [cue for cue in json_lines(camsync("log", *daemon.data.glob("*.camlog")).stdout)
               if "turns" in cue]
    assert (swing["blend"], swing["ease"], swing["turns"], swing["by"]) == (30, "linear", 1, "Zoë")

    assert said["ready"] == [["0"]] and said["stored"] == [[str(swing["rev"])]]
    assert said["take"] == [[CAMERA]] and said["mark"] == [["début"]] * 5
    assert said["got"] == [[BIG, "left_hand", "90", "3"]] and said["lost"][0] == [BIG]
    assert sorted(said["cameras"][0]) == ["wide", CAMERA]


@pytest.mark.parametrize("language", ALL)
@pytest.mark.parametrize("first, then", [("spin=20 shake=2 fov=40", "bone=left_hand distance=5"),
                                         ("mode=chase bank=1 roll=10", "mode=eye")])
def test_it_follows_a_moving_player_frame_for_frame_as_solve_does(play, language, first, then,
                                                                  daemon, tmp_path):
    daemon.run("set", "main", f"target={BIG}", *first.split())
    daemon.run("set", "main", *then.split(), "--blend", 1)
    [log] = daemon.data.glob("*.camlog")
    poses = play(language, "replay", str(log))["pose"]
    track = write_lines(tmp_path / "track.jsonl", *(
        {**sample(t, 1 + 2 * t), "aim_pitch": 10 * t, "aim_roll": 5} for t in (0, 2)))
    expected = solve(log, "--to", 2, "--track", track)
    assert len(poses) == len(expected) == 121
    for pair in zip(poses, expected):
        assert_same(*pair)


@pytest.mark.parametrize("language", ALL)
def test_it_hosts_a_match_and_carries_the_feed_and_a_rewind_to_a_viewer(play, language):
    said = play(language, "hosted")
    assert said["player"] == [[BIG, "1.75"]] and said["mark"] == [["frag", BIG, "2"]]
    assert said["room"] == [["3", "0.5", "2"]] and said["shown"] == [["42"]]


@pytest.mark.parametrize("language", ALL)
def test_an_error_has_its_code_and_cause(play, language, start_daemon, tmp_path):
    said = play(language, "errors", start_daemon("--key", make_key(tmp_path / "key")).address)
    expected = [("-11", "absent-é.camlog"), ("-1", "179"), ("-1", "elbow"), ("-1", "63"),
                ("-9", "token")]
    assert len(said["error"]) == len(expected) and "closed" in said
    for (code, cause), (right_code, word) in zip(said["error"], expected):
        assert code == right_code and word in cause


@pytest.mark.parametrize("language", ALL)
def test_a_grab_puts_the_camera_at_the_hand_and_keeps_a_rival_out(play, language, daemon):
    daemon.run("set", "main", "mode=world")
    said = play(language, "grab", daemon.address)
    assert said["holder"] == [["Zoë"]] and "denied" in said
    last = solve(*daemon.data.glob("*.camlog"), "--from", 100)[-1]
    assert last["position"] == pytest.approx([3, 0, 4], abs=1e-3) and last["fov"] == 60


@pytest.mark.parametrize("language", ALL)
def test_a_camera_stops_its_radius_short_of_the_games_wall(play, language):
    said = play(language, "walls")
    stopped, free = (float(pose[3]) for pose in said["pose"])
    assert stopped == pytest.approx(4 - 0.5, abs=0.06) and free == pytest.approx(10, abs=1e-3)
    assert language == "godot" or said["raised"] == [["no physics"]]


def test_godots_own_physics_has_walls_too(play):
    said = play("godot", "walls", settings='[physics]\n3d/physics_engine="GodotPhysics"\n')
    assert [float(pose[3]) for pose in said["pose"]] == pytest.approx([3.5, 10], abs=0.06)


@pytest.mark.parametrize("language", WITH_STRUCTS)
def test_ten_thousand_frames_make_no_garbage(play, language):
    said = play(language, "garbage")
    assert said["bytes"] == [["0"]] and float(said["control"][0][0]) >= 100


def test_the_godot_shim_frees_what_it_makes(play):
    [[growth, in_use]] = play("godot", "leak")["bytes"]
    assert int(growth) < 1000 < int(in_use)


@pytest.mark.parametrize("language", ALL)
def test_every_field_lies_where_the_c_compiler_puts_it(play, language, tmp_path):
    fields = [(struct, field.name) for struct, members in declarations.structs().items()
              for field in members]
    program = "".join(f'#include "{each}"\n' for each in ROOT.glob("client/include/*.h"))
    program += "#include <stddef.h>\n#include <stdio.h>\nint main(void) {"
    program += "".join(f'printf("%zu %zu\\n", sizeof({s}), offsetof({s}, {f}));' for s, f in fields)
    subprocess.run(["cc", "-xc", "-", f"-I{ROOT}/client/include", "-o", tmp_path / "layout"],
                   input=program + "}", text=True, check=True)
    expected = subprocess.check_output([tmp_path / "layout"], text=True).splitlines()
    if language == "csharp":
        fields = [(generate_bindings.RENAMED.get(s, generate_bindings.pascal(s)),
                   generate_bindings.pascal(f)) for s, f in fields]
    said = play(language, "layout", " ".join(map(".".join, fields)))
    assert [" ".join(each) for each in said["layout"]] == expected


def test_the_generator_finds_every_function_that_the_library_exports():
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", BUILD / "lib/libcamsync.so"])
    exported = {name.split("@")[0] for name in symbols.decode().split() if "camsync_" in name}
    assert {each.result.name for each in declarations.functions()} == exported


def test_the_godot_node_follows_a_posed_skeleton_until_it_is_freed(play, daemon, tmp_path):
    daemon.run("set", "main", f"target={BIG}", "bone=left_hand", "spin=30", "fov=35")
    said = play("godot", "node", daemon.address)
    track = write_lines(tmp_path / "track.jsonl",
                        {"t": 0, "player": BIG, "facing": -90, "left_hand": [5, 1.25, 1.5]})
    [pose] = said["pose"]
    assert_same(pose, solve_at(daemon, pose[0], track))
    assert said["lost"] == [[BIG]]
