"""Games that link the library: one that records its players, and some with an ENet of their own."""

import math
import subprocess

import pytest

from cues import solve
from playing import LOST, play, sees_the_room, show_log
from programs import BUILD, json_lines

MATCH = BUILD / "tests/game_match"
UNREAL = 3


def test_a_track_recorded_in_unreal_and_in_german_solves_to_the_shots_that_were_shown(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    log, track = show_log(tmp_path), tmp_path / "track.jsonl"
    shown, said = play(MATCH, "log", log, UNREAL, 601, track,
                       env={"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"})
    assert "decimal point ," in said
    lines = json_lines(track.read_text())
    assert [round(line["t"] * 60) for line in lines if line.get("warp")] == [40]
    assert [round(line["t"] * 60) for line in lines if line.get("gone")] == [70]
    again = solve(log, "--track", track, "--to", 10)
    assert len(shown) == len(again) == 601
    for frame, pose in zip(shown, again):
        x, y, z = pose["position"]
        assert math.dist([-z, x, y], [cm / 100 for cm in frame.position]) < 1e-4, pose["t"]
        assert pose["fov"] == pytest.approx(frame.fov, abs=1e-3)
        assert pose["lost"] == bool(frame.flags & LOST)


def test_a_live_game_records_on_the_clock_of_the_daemons_log(daemon, tmp_path):
    daemon.run("set", "main", "target=1", "position_smoothing=0", "rotation_smoothing=0",
               "deadzone=0", "spin=30")
    before, track = daemon.get()["time"], tmp_path / "track.jsonl"
    shown, _ = play(MATCH, "server", daemon.address, 0, 18, track)
    assert shown[-1].time > before
    for frame in list({frame.time: frame for frame in shown}.values())[-3:]:
        pose, = solve(daemon.data / "default.camlog", "--track", track, "--from", frame.time,
                      "--to", frame.time)
        assert math.dist(pose["position"], frame.position) < 1e-4


@pytest.mark.parametrize("library", ["shared", "static"])
@pytest.mark.parametrize("place", ["within", "beside"])
def test_a_game_that_exports_an_incompatible_enet_keeps_it_and_joins_a_room(daemon, place, library):
    game = BUILD / f"tests/game_enet_{place}_{library}"
    exporter = game if place == "within" else BUILD / "tests/support/src/libenet.so.7"
    assert " T enet_malloc" in subprocess.check_output(["nm", "-D", exporter], text=True)
    assert sees_the_room(daemon, game).count("the game's ENet is its own") == 2
