"""The rows about the camera: its error on a bad link, and the cost of solving it."""

import json
import re
from contextlib import ExitStack

from contenders import key, serving
from processes import BUILD, NODE, SERVER_CORE, Command, Failure, Process, run
from results import Line, Plan, Results

SOLVERS: dict[str, Command] = {"camsync": [BUILD / "bench/bench_solver"],
                               "controls": ["node", NODE / "solver.js"]}
# Both trail a walker at 2.65 m/s by about 0.25 s. Any other lag means that one is not following.
LAG_METRES = 0.5, 0.8
ERRORS = [("Camera error, bones on time", "on_time", "position", 10),
          ("Subject's place, bones on time", "on_time", "picture", None),
          ("Subject's place, bones 100 ms late", "late", "picture", None),
          ("Camera error, bones 150 ms late", "matched", "position", None),
          ("Camera error, counting the delay of changes", "instant", "position", None)]
INSTRUCTIONS = r"I +refs: +([\d,]+)"
UNITS = {"position": ("mm", 1000), "picture": ("% of picture height", 100)}


def path_error(plan: Plan, results: Results) -> None:
    """camera error on a bad link"""
    clips = sorted(plan.clips.glob("*.bvh"))
    if not clips:
        results.notes.append(f"Camera error was skipped: no .bvh clip is in {plan.clips}.")
        return
    if plan.quick:
        clips = [min(clips, key=lambda clip: clip.stat().st_size)]
    with serving("camsync") as (_, port), ExitStack() as stack:
        rounds = [stack.enter_context(
            Process([BUILD / "bench/bench_path", port, seed, *clips], BENCH_KEY=key()))
            for seed in range(1, plan.rounds + 1)]
        answers = [each.answer() for each in rounds]
    for title, trial, kind, gain in ERRORS:
        unit, scale = UNITS[kind]
        measure = results.measure(title, unit)
        for answer in answers:
            for system in "camsync", "stream":
                measure.add(system, answer[f"{trial}_{system}_{kind}"] * scale)
        results.lines.append(Line(measure, "stream", gain))


def frame_ns(system: str, frames: int, *port: int) -> float:
    command = [*SERVER_CORE, *SOLVERS[system], frames, *port]
    answer = json.loads(run(command, BENCH_KEY=key()).stdout)
    if not LAG_METRES[0] < answer["lag"] < LAG_METRES[1]:
        raise Failure(f"{system} trails the subject by {answer['lag']} m")
    return float(answer["seconds"]) / frames * 1e9


def per_frame(command: Command, pattern: str, frames: int, **env: str) -> float:
    """A count of valgrind's, less that of a short run, which has the same start-up."""
    def count(length: int) -> int:
        report = run(["valgrind", *command, length], **env).stderr
        return int(re.findall(pattern, report)[0].replace(",", ""))
    return (count(2 * frames) - count(frames)) / frames


def solver(plan: Plan, results: Results) -> None:
    """the cost of solving a frame"""
    frames = plan.size(1_000_000, 20_000)
    alone = results.measure("One frame of an orbit camera", "ns")
    linked = results.measure("One frame, polling a live link too", "ns")
    with serving("camsync") as (_, port):
        for _round in range(plan.rounds):
            for system in SOLVERS:
                alone.add(system, frame_ns(system, frames))
            linked.add("camsync", frame_ns("camsync", frames, port))
    linked.values["controls"] = alone.values["controls"]
    allocations = results.measure("Allocations per frame", "")
    allocations.add("camsync", per_frame(SOLVERS["camsync"], r"([\d,]+) allocs", frames // 20))
    instructions = results.measure("Instructions per frame", "")
    counter = ["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    counted = {"camsync": SOLVERS["camsync"]}
    if not plan.quick:  # Node takes long under valgrind
        counted["controls"] = ["node", "--single-threaded", NODE / "solver.js"]
    for system, command in counted.items():
        count = per_frame([*counter, *command], INSTRUCTIONS, frames // 20)
        instructions.add(system, count)
    results.lines += [Line(alone, "controls"), Line(linked, "controls"),
                      Line(instructions, None if plan.quick else "controls"),
                      Line(allocations, under=0)]
