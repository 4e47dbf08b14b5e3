"""The rows about frames of a real match: whether frame rates agree, and the dearest frames."""

import json
import math
import tempfile
from pathlib import Path

from camera import INSTRUCTIONS, per_frame
from processes import BUILD, ROOT, Command, run
from released import builds
from results import Line, Plan, Results

RATES, SHARED_RATE = (30, 144), 6  # both have a frame 6 times a second
RELEASED_KEYS = {"t", "player", "head", "chest", "root", "facing", "height", "warp", "gone"}


def largest_gap(build: Path, shot: dict[str, object], arguments: Command) -> float:
    """In mm, between the two frame rates, over the frames that they share."""
    with tempfile.NamedTemporaryFile("w") as sheet:
        print(json.dumps({"t": 0, "camera": "main", "set": shot}), file=sheet, flush=True)
        slow, fast = (
            [json.loads(line)["position"] for line in run(
                [build / "bin/camsync", "solve", sheet.name, "--fps", rate, *arguments]
            ).stdout.splitlines()[::rate // SHARED_RATE]] for rate in RATES)
    return max(map(math.dist, slow, fast)) * 1e3


def copy_for_release_1(track: Path, folder: Path) -> tuple[Path, list[int]]:
    """Leaves out the keys that release 1 refuses. Also gives the players."""
    samples = [{key: value for key, value in json.loads(line).items() if key in RELEASED_KEYS}
               for line in track.read_text().splitlines()]
    (folder / track.name).write_text("\n".join(map(json.dumps, samples)))
    return folder / track.name, sorted({sample["player"] for sample in samples})


def frame_rates(plan: Plan, results: Results) -> None:
    """agreement between 30 and 144 fps on real matches"""
    tracks = sorted(plan.matches.glob("*.track.jsonl"))[:plan.size(100, 1)]
    if not tracks:
        results.notes.append(f"Frame rates were skipped: no *.track.jsonl is in {plan.matches}.")
        return
    cues = map(json.loads, (ROOT / "docs/shots/match-follow.jsonl").read_text().splitlines())
    follow = next(cue["set"] for cue in cues if "set" in cue)
    compared, span = builds(results), ["--to", "10"] if plan.quick else []
    shots = [("`world`", {"mode": "world"}, False),
             ("`chase`", {"mode": "chase", "yaw": 180, "distance": 3.5}, False),
             ("`match-follow` with walls", follow, True)]
    with tempfile.TemporaryDirectory() as folder:
        copies = {track: copy_for_release_1(track, Path(folder)) for track in tracks}
        for title, shot, walled in shots:
            measure = results.measure(f"30 against 144 fps, {title}: largest gap", "mm")
            for system, build in ({"camsync": BUILD} if walled else compared).items():
                gaps = []
                for track, (copy, players) in copies.items():
                    level = track.with_name(track.name.replace("track.jsonl", "obj"))
                    files: Command = (["--track", track, "--level", level] if walled
                                      else ["--track", copy])
                    gaps += [largest_gap(build, {**shot, "target": player}, [*files, *span])
                             for player in players[:plan.size(100, 1)]]
                measure.add(system, max(gaps))
            against = "release 1" if "release 1" in measure.values else None
            results.lines.append(Line(measure, against, under=1))


def dearest(plan: Plan, results: Results) -> None:
    """the dearest frames, in instructions"""
    program, compared = BUILD / "bench/bench_dearest", builds(results)
    shots = [("one orbit camera", "orbit", 120), ("group of 32, `fit=move`", "move", 120),
             ("group of 32 from above, `fit=zoom`", "zoom", 120),
             ("64 cameras off air, `fit=move`", "off-air-move", 10),
             ("64 cameras off air, `fit=zoom`", "off-air-zoom", 10),
             ("walls, `pull`", "pull", 470), ("walls, `steer`", "steer", 470)]
    measures = {}
    for title, shot, frames in shots[1:3] + shots[-1:] if plan.quick else shots:
        measures[shot] = measure = results.measure(f"Instructions per frame, {title}", "thousands")
        for system, build in ({"camsync": BUILD} if shot == "steer" else compared).items():
            count = per_frame(["--tool=cachegrind", "--cache-sim=no",
                               "--cachegrind-out-file=/dev/null", program, shot], INSTRUCTIONS,
                              plan.size(frames, 10), LD_LIBRARY_PATH=str(build / "lib"))
            measure.add(system, count / 1e3)
        results.lines.append(Line(measure, "release 1" if len(measure.values) > 1 else None))
    if "release 1" in compared:
        ratio = results.measure("That zoom, over release 1's move", "times")
        ratio.add("camsync", measures["zoom"].values["camsync"][0]
                  / measures["move"].values["release 1"][0])
        results.lines.append(Line(ratio, under=20))
    casts = results.measure("Casts per frame, `steer`", "")
    casts.add("camsync", json.loads(run([program, "steer", 940]).stdout)["casts"])
    results.lines.append(Line(casts, under=30))
