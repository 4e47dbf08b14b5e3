"""The demo, as a newcomer runs it. Each show takes its 15 s of real time."""

import json
import math
import re
import signal
import subprocess
import time
import urllib.request
from pathlib import Path
from xml.etree import ElementTree

import pytest

from programs import BUILD, ENV, camsync, json_lines, wait_for

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def start(tmp_path):
    """Starts the demo in the test's folder, with its files in out/."""
    started = []

    def launch(*arguments, env=None):
        started.append(subprocess.Popen(
            [BUILD / "bin/camsync-demo", "--out", "out", *arguments], cwd=tmp_path, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, env={**ENV, **(env or {})},
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)))  # even under nohup
        return started[-1]

    yield launch
    for demo in started:
        demo.kill()
        demo.wait()


def finish(demo, status=0):
    out, errors = demo.stdout.read(), demo.stderr.read()
    assert demo.wait(20) == status, out + errors
    return out, errors


def read_until(demo, words):
    while words not in (line := demo.stdout.readline()):
        assert line, demo.stderr.read()
    return line


def daemon_of(demo):
    return Path("/proc", Path(f"/proc/{demo.pid}/task/{demo.pid}/children").read_text().strip())


def figure(out, row):
    return float(re.search(re.escape(row) + r" +([\d.]+)", out)[1])


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def write_clip(path, places):
    """A figure of hips and head, whose hips are at these x, at 120 fps."""
    path.write_text(
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
        "JOINT Head\n{\nOFFSET 0 0.7 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "End Site\n{\nOFFSET 0 1 0\n}\n}\n}\n"
        f"MOTION\nFrames: {len(places)}\nFrame Time: 0.00833333\n"
        + "".join(f"{x} 1 0 0 0 0\n" for x in places))


def track_of(folder, player):
    return [sample for sample in json_lines((folder / "performers.jsonl").read_text())
            if sample["player"] == player]


def test_the_show_agrees_through_a_stall_and_leaves_only_its_files(start, tmp_path):
    demo = start(env={"CAMSYNCD_KEY": "the-key-of-another-daemon"})
    read_until(demo, "cut to crane")
    daemon = daemon_of(demo)
    demo.send_signal(signal.SIGSTOP)
    time.sleep(0.7)
    demo.send_signal(signal.SIGCONT)
    out, errors = finish(demo)

    assert errors == "" and not daemon.exists()
    assert files_in(tmp_path / "out") == ["demo.camlog", "demo.svg", "performers.jsonl"]
    assert figure(out, "replay and 144 fps viewer") <= 0.1
    assert figure(out, "replay and 30 fps viewer") <= 0.1
    assert 0 < figure(out, "from then on") <= 50
    assert figure(out, "joiner's first 2 s") > figure(out, "from then on")
    assert figure(out, "1 transform  at 20 Hz") == 20 * (32 + 10 + 8 + 20)
    assert 0 < figure(out, "camsync, 144 fps viewer") < figure(out, "1 transform  at 20 Hz")

    cues = json_lines(camsync("log", tmp_path / "out/demo.camlog").stdout)
    assert [cue["take"] for cue in cues if "take" in cue] == [
        "close-up", "two-shot", "crane", "rail", "turret", "chase"]
    assert [cue["roster"] for cue in cues if "roster" in cue] == [1, 2, 3, 9]

    picture = tmp_path / "out/demo.svg"
    panels = ElementTree.parse(picture).getroot().findall(SVG + "svg")
    assert len(panels) == 3 * 8 and picture.stat().st_size < 200_000
    assert sum(panel.find(SVG + "circle") is not None for panel in panels) == 3 * 8 - 1


def test_a_couple_keep_their_places_on_the_floor_that_they_share(start, tmp_path, shared):
    clips = [shared / f"motion/salsa_{who}.bvh" for who in "ab"]
    demo = start(*clips)
    assert "joins in mid-blend" in finish(demo)[0]

    (tmp_path / "rigid.jsonl").write_text("".join(json.dumps(
        {"t": 0, "camera": str(player), "set": {"target": player, "bone": "hips", "deadzone": 0,
                                                "position_smoothing": 0}}) + "\n"
        for player in (1, 2)))
    captured = [[pose["pivot"] for pose in json_lines(camsync(
        "solve", tmp_path / "rigid.jsonl", "--camera", player, "--player", f"{player}={clip}",
        "--scale", 1, "--from", 0.95, "--to", 8.95, "--fps", 1).stdout)]
        for player, clip in enumerate(clips, 1)]
    # The show passes over a clip's first 0.1 s, and loses 0.15 s in easing in.
    staged = [[sample["hips"] for sample in track_of(tmp_path / "out", player)[60:541:60]]
              for player in (1, 2)]
    scales = [math.dist(a, b) / math.dist(c, d) for a, b, c, d in zip(*staged, *captured)]
    assert len(scales) == 9 and max(scales) == pytest.approx(min(scales), rel=0.002)


def test_a_short_clip_turns_round_without_a_jump_and_its_name_stays_text(start, tmp_path):
    name = "<b>&\"é\"'"
    write_clip(tmp_path / f"{name}.bvh", [2 * k / 120 for k in range(145)])
    finish(start(f"{name}.bvh"))
    page = ElementTree.parse(tmp_path / "out/demo.svg").getroot()
    assert name in [text.text for text in page.iter(SVG + "text")]
    xs = [sample["hips"][0] for sample in track_of(tmp_path / "out", 1)]
    assert max(abs(b - a) for a, b in zip(xs, xs[1:])) == pytest.approx(2 / 60, abs=0.001)
    assert max(xs[-300:]) - min(xs[-300:]) == pytest.approx(2.2, abs=0.01)


def test_viewers_that_disagree_fail_the_demo(start, tmp_path):
    """A shudder at 30 Hz stands still for one viewer, and is smoothed away by the other."""
    write_clip(tmp_path / "shudder.bvh", [(0, 3, 0, -3)[k % 4] for k in range(1200)])
    out, errors = finish(start("shudder.bvh"), status=1)
    assert re.search("from then on.*FAILED", out) and "did not agree" in errors


@pytest.mark.parametrize("arguments, cause", [
    (["absent.bvh"], "cannot read absent.bvh"),
    (["good.bvh", "bad.bvh"], "bad.bvh:1:"),
    (["good.bvh"] * 9, "at most 8 clips"),
    (["--console", "good.bvh"], "takes no files"),
    (["--draw"], "needs a cue sheet"),
    (["--consoul"], "--consoul"),
])
def test_bad_input_is_named_before_anything_starts(start, tmp_path, arguments, cause):
    write_clip(tmp_path / "good.bvh", [0, 0])
    (tmp_path / "bad.bvh").write_text("not motion\n")
    out, errors = finish(start(*arguments), status=2)
    assert cause in errors and out == "" and not (tmp_path / "out").exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_show_and_its_daemon(start, tmp_path, how):
    demo = start()
    read_until(demo, "cut to close-up")
    daemon = daemon_of(demo)
    demo.send_signal(how)
    assert "interrupted" in finish(demo, status=1)[1]
    assert not daemon.exists() and files_in(tmp_path / "out") == ["demo.camlog"]


def test_the_console_show_loops_and_gives_way_to_a_person(start, tmp_path):
    demo = start("--console")
    address = read_until(demo, "http://127.0.0.1:").split()[-1]
    server = read_until(demo, "--server").split()[-1]
    daemon = daemon_of(demo)

    def fetch(route):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{address}api/rooms/default{route}", timeout=20) as answer:
            return json_lines(answer.read().decode())

    def takes():
        time.sleep(0.2)
        return [cue["take"] for cue in fetch("/cues") if "take" in cue]

    wait_for(lambda: takes().count("close-up") == 2, "a second time round", seconds=60)
    pose = json_lines(camsync("follow", "--feed", "--camera", "close-up", "--for", 0, "--server",
                              server).stdout)[0]
    assert not pose["lost"] and pose["game_time"] > 10 and fetch("")[0]["level"]
    assert [cue["players"] for cue in fetch("/cues") if "mark" in cue][:2] == [[3, 9]] * 2
    camsync("set", "crane", "fov=20", "--server", server)
    read_until(demo, "You are directing")
    camsync("take", "crane", "--server", server)
    time.sleep(4)  # longer than any of the show's shots
    assert takes()[-1] == "crane"

    demo.send_signal(signal.SIGINT)
    assert finish(demo)[1] == ""
    assert not daemon.exists() and files_in(tmp_path / "out") == ["console.camlog"]
