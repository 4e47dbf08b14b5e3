"""The row about long logs: seeking in one, and restarting from one."""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from processes import BUILD, Failure, Process, run
from results import Line, Plan, Results

MIB = 1 << 20
PROGRAM = BUILD / "bench/bench_log"


def seek(log: Path, changes: int) -> tuple[float, int]:
    with Process([PROGRAM, "seek", log, changes]) as seeker:
        return seeker.answer()["seconds"], seeker.memory("VmHWM")


def restart(log: Path, changes: int) -> tuple[float, int]:
    """From starting the daemon until a client has the room."""
    start = time.monotonic()
    with Process([BUILD / "bin/camsyncd", "--listen", "0", "--data", log.parent]) as daemon:
        state = run([BUILD / "bin/camsync", "get", "--server", daemon.line().split()[-1]]).stdout
        seconds = time.monotonic() - start
        if json.loads(state)["rev"] != changes:
            raise Failure(f"the daemon came back without all of {changes} changes: {state}")
        return seconds, daemon.memory("VmHWM")


def long_logs(plan: Plan, results: Results) -> None:
    """seeking and restarting with a long log"""
    most = plan.size(1_000_000, 20_000)
    shorter = f"{most // 10:,} changes"
    lengths = {"camsync": most, shorter: most // 10}
    with tempfile.TemporaryDirectory() as folder:
        logs = {name: Path(folder, str(count), "default.camlog") for name, count in lengths.items()}
        for name, log in logs.items():
            log.parent.mkdir()
            run([PROGRAM, "write", log, lengths[name]])
        for title, task in ("Seeking", seek), ("Restarting", restart):
            taken = results.measure(f"{title}, {most:,} changes: time", "ms")
            memory = results.measure(f"{title}, {most:,} changes: peak memory", "MiB")
            for name in [*lengths] * plan.rounds:
                times, peaks = zip(*(task(logs[name], lengths[name]) for _ in range(5)))
                taken.add(name, median(times) * 1e3)
                memory.add(name, median(peaks) / MIB)
            results.lines += [Line(taken, shorter, gain=0.5), Line(memory, shorter, gain=0.5)]
        results.measure("Log size per change", "B").add(
            "camsync", logs["camsync"].stat().st_size / most)
