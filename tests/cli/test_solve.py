"""camsync solve and camsync log, with no daemon."""

import json
import math
import os
import pty
import re
import signal

import pytest
from cues import STILL, cue, running, solve, widest_gap, write_lines, yaw_of
from programs import camsync, json_lines
from pytest import approx

TAU = 0.25 / math.log(2)


@pytest.fixture
def shoot(tmp_path):
    def run(cues, samples, *arguments):
        return solve(write_lines(tmp_path / "cues.jsonl", *cues), "--track",
                     write_lines(tmp_path / "track.jsonl", *samples), *arguments)
    return run


@pytest.fixture
def sheet(tmp_path):
    return write_lines(tmp_path / "sheet.jsonl", cue(0, target=1, mode="world", bone="chest"),
                       cue(1, yaw=90, anchor=[0, 1.5, 0], blend=1.5, ease="linear"))


def head(t, x, player=1, **more):
    return {"t": t, "player": player, "head": [x, 0, 0], **more}


def test_a_pose_line_has_the_geometry_of_the_orbit(shoot):
    pose, = shoot([cue(0, target=1, yaw=90, pitch=30, distance=2, fov=40)], [STILL])
    assert list(pose) == ["t", "camera", "position", "forward", "rotation", "fov", "pivot",
                          "lost", "visible", "up", "focus"]
    assert pose["position"] == approx([-math.sqrt(3), 2.6, 0], abs=1e-6)
    assert pose["forward"] == approx([math.sqrt(3) / 2, -0.5, 0], abs=1e-8)
    assert (pose["camera"], pose["fov"], pose["pivot"]) == ("main", 40, [0, 1.6, 0])
    assert pose["visible"] and not pose["lost"]


def test_frames_run_up_to_and_including_the_end(sheet):
    times = [pose["t"] for pose in solve(sheet, "--from", 0.1, "--to", 0.3, "--fps", 10)]
    assert times == [0.1, 0.2, 0.3]
    assert solve(sheet)[-1]["t"] == 2.5


def test_a_step_is_followed_at_its_half_life(shoot):
    poses = shoot([cue(0, target=1, deadzone=0, position_smoothing=TAU)],
                  [head(1, 0), head(1.001, 10)], "--from", 2, "--to", 2, "--fps", 1000)
    assert poses[0]["pivot"][0] == approx(9.375, abs=0.005)


@pytest.mark.parametrize("fps", [20, 60, 144])
def test_a_steady_subject_is_trailed_by_the_same_at_any_frame_rate(shoot, fps):
    poses = shoot([cue(0, target=1, deadzone=0, position_smoothing=TAU)],
                  [head(0, 0), head(20, 100)], "--from", 15, "--to", 15, "--fps", fps)
    assert 75 - poses[0]["pivot"][0] == approx(5 * TAU, abs=0.001)


def test_samples_at_50_hz_do_not_judder_at_144_fps(shoot):
    poses = shoot([cue(0, target=1, deadzone=0, position_smoothing=0)],
                  [head(k / 50, k / 10) for k in range(51)], "--fps", 144)
    steps = [b["pivot"][0] - a["pivot"][0] for a, b in zip(poses, poses[1:])]
    assert steps == approx([5 / 144] * 144, rel=0.01)


def test_the_shot_jumps_with_a_warp(shoot):
    poses = shoot([cue(0, target=1)], [head(0, 0), head(1, 20, warp=True)], "--fps", 2)
    assert [pose["pivot"][0] for pose in poses] == [0, 0, 20]


@pytest.mark.parametrize("fallback, meanwhile", [("none", 1), (2, 5)])
def test_a_target_that_leaves_is_returned_to(shoot, fallback, meanwhile):
    poses = shoot([cue(0, target=1, fallback=fallback, deadzone=0, position_smoothing=0)],
                  [head(0, 1), {"t": 1, "player": 1, "gone": True}, head(2, 3), head(0, 5, 2)],
                  "--fps", 1)
    assert [(pose["pivot"][0], pose["lost"]) for pose in poses] == [
        (1, False), (meanwhile, True), (3, False)]


@pytest.mark.parametrize("turns, travel", [(0, 20), (1, 380)])
def test_yaw_blends_by_the_shortest_arc_plus_turns(shoot, turns, travel):
    poses = shoot([cue(0, target=1, mode="world", yaw=170), cue(1, yaw=-170, blend=2, turns=turns)],
                  [STILL])
    steps = [math.remainder(yaw_of(b) - yaw_of(a), 360) for a, b in zip(poses, poses[1:])]
    assert sum(steps) == approx(travel, abs=0.001)


def test_a_part_matches_the_whole(shoot):
    cues = [cue(0, target=1, mode="world"), cue(29, yaw=90, blend=2, ease="linear")]
    samples = [head(t, t % 2) for t in range(40)]
    whole, part = shoot(cues, samples, "--to", 32), shoot(cues, samples, "--from", 30.5, "--to", 32)
    assert yaw_of(part[0]) == approx(67.5, abs=0.001)
    assert widest_gap(part, whole[-len(part):]) < 1e-5


def test_the_program_is_solved_unless_a_camera_is_named(shoot):
    cues = [cue(1, "main", fov=30), cue(1, 'wi"de', fov=90), {"t": 2, "take": 'wi"de'}]
    poses = shoot(cues, [], "--fps", 1)
    assert [pose["camera"] for pose in poses] == [None, "main", 'wi"de']
    assert poses[0]["ready"] is False
    assert shoot(cues, [], "--fps", 1, "--camera", "main")[-1]["fov"] == 30


def test_a_group_is_fitted_for_the_aspect_given(shoot):
    fit = [cue(0, group=[1, 2], fit="move", frame=1, padding=0, pitch=0)]
    for aspect, ratio in [("16:9", 16 / 9), ("4:3", 4 / 3), ("2.39", 2.39)]:
        pose, = shoot(fit, [head(0, -2), head(0, 2, 2)], "--aspect", aspect)
        assert pose["position"][2] == approx(2 / math.tan(math.radians(30)) / ratio, abs=0.001)


def test_it_ends_with_the_share_of_frames_that_show_the_subject(tmp_path):
    cues = write_lines(tmp_path / "cues", cue(0, target=1), cue(3, yaw_trim=120))
    done = camsync("solve", cues, "--track", write_lines(tmp_path / "track", STILL), "--fps", 1)
    assert done.stderr == "camsync: the subject is visible in 75.0% of frames (3 of 4)\n"


def shouted(text):
    return re.sub(r'"(?!main)\w+"', lambda word: word[0].upper(), text)


@pytest.mark.parametrize("resave", [
    lambda text: ("\ufeff" + text.replace("\n", " \r\n\r\n")).encode(),
    lambda text: text.replace("\n", "\r").strip().encode(),
    lambda text: text.encode("utf-16"),
    lambda text: shouted(text).encode(),
    lambda text: re.sub(r"[\d.]+", r'"\g<0>"', text).encode(),
    lambda text: "\n".join(["# a note", *reversed(text.splitlines())]).encode(),
], ids=["bom-crlf", "cr", "utf-16", "capitals", "quoted-numbers", "out-of-order"])
def test_files_as_people_save_them_give_the_same_bits(tmp_path, sheet, resave):
    track = write_lines(tmp_path / "track", head(0, 0), head(1, 2, facing=40), head(2, 1.5))
    clean = camsync("solve", sheet, "--track", track).stdout
    for path in sheet, track:
        path.write_bytes(resave(path.read_text()))
    assert camsync("solve", sheet, "--track", track).stdout == clean


def test_a_sheet_can_come_from_standard_input(sheet):
    assert solve("-", input=sheet.read_text()) == solve(sheet)


def test_log_puts_a_sheet_in_order_and_numbers_it(tmp_path):
    cues = write_lines(tmp_path / "cues", {"t": 2, "mark": "b"}, {"t": 1, "mark": "a", "by": "Ada"})
    assert json_lines(camsync("log", cues).stdout) == [
        {"t": 1, "mark": "a", "rev": 1, "by": "Ada"}, {"t": 2, "mark": "b", "rev": 2, "by": ""}]


def test_a_sheet_may_name_players_that_are_on_its_roster_by_then(tmp_path):
    roster = {"t": 1, "roster": 7, "name": "Ada"}
    cues = write_lines(tmp_path / "cues", cue(2, target="ADA", group="3, Ada"), roster)
    assert json_lines(camsync("log", cues).stdout)[1]["set"] == {"target": 7, "group": [3, 7]}
    write_lines(cues, roster, cue(0, target="Ada"))
    assert "cues:2: target cannot be" in camsync("log", cues, status=2).stderr


def test_a_rail_that_is_never_laid_and_a_joint_that_is_not_found_are_warned_of(tmp_path):
    (tmp_path / "clip").write_text("HIERARCHY ROOT Hips { OFFSET 0 1 0 CHANNELS 1 Xposition "
                                   "JOINT Head { OFFSET 0 1 0 CHANNELS 0 } }\n"
                                   "MOTION\nFrames: 1\nFrame Time: 1\n0\n")
    cues = write_lines(tmp_path / "cues", cue(0, mode="rail", rail="Front"))
    said = camsync("solve", cues, "--player", f"1={tmp_path}/clip").stderr
    assert 'no rail "Front"' in said and "left_hand, right_hand" in said and "head" not in said


@pytest.mark.parametrize("command", ["solve", "log", "replay"])
@pytest.mark.parametrize("line, cause", [
    (json.dumps(cue(3, distnace=1)), 'did you mean "distance"'),
    (json.dumps(cue(3, pitch=91)), "-90 to 90"),
    (json.dumps(cue(3, yaw=math.nan)), "NaN"),
    ('{"t":3,"camera":', "broken JSON"),
])
def test_a_bad_line_is_named_and_nothing_is_printed(sheet, command, line, cause):
    sheet.write_text(sheet.read_text() + line)
    done = camsync(command, sheet, status=2)
    assert f"{sheet}:3: " in done.stderr and cause in done.stderr and not done.stdout


def test_a_file_that_is_neither_log_nor_sheet_says_so(tmp_path):
    (tmp_path / "x.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    assert "not a camsync log, nor a cue" in camsync("log", tmp_path / "x.png", status=2).stderr
    assert "it is empty" in camsync("log", "-", input="", status=2).stderr
    assert "Is a directory" in camsync("log", tmp_path, status=2).stderr
    assert "No such file" in camsync("log", tmp_path / "absent", status=2).stderr


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2**30 + 1)
    assert "limit of 1024 MiB" in camsync("log", tmp_path / "huge", status=2).stderr


@pytest.mark.parametrize("arguments, cause", [
    (["--camera", "mian"], 'did you mean "main"'),
    (["--fps", "0"], "--fps"),
    (["--aspect", "16:0"], "--aspect"),
    (["--from", "2", "--to", "1"], "before"),
    (["--player", "walk.bvh"], "ID=FILE.bvh"),
    (["--up", "x"], "y|z"),
])
def test_a_bad_view_is_refused(sheet, arguments, cause):
    done = camsync("solve", sheet, *arguments, status=2)
    assert cause in done.stderr and not done.stdout


def test_a_reader_that_leaves_ends_it_quietly(sheet):
    with running("solve", sheet, "--to", 1e7) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(20), process.stderr.read()) == (0, "")


def test_a_full_disk_is_a_failure(sheet):
    with open("/dev/full", "w") as full, running("solve", sheet, stdout=full) as process:
        assert process.wait(20) == 1 and "No space left" in process.stderr.read()


def test_a_long_solve_shows_progress_and_ends_on_a_whole_line(tmp_path, sheet):
    screen, terminal = pty.openpty()
    with running("solve", sheet, "--to", 1e7, stderr=terminal) as process:
        os.set_blocking(screen, False)
        shown = b""
        while b"%" not in shown:
            assert process.stdout.readline()
            try:
                shown += os.read(screen, 4096)
            except BlockingIOError:
                pass
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith("}\n") and process.wait(20) == 1
    assert b"solving" in shown
    os.close(screen)
    os.close(terminal)
