"""The rows that put a crowd of viewers on a server."""

import time
from concurrent.futures import ThreadPoolExecutor

from contenders import NAMES, PEERS, Play, Session, key, session
from processes import Failure, private_network
from results import Line, Plan, Results

KIB, MIB = 1 << 10, 1 << 20
RATE = 10  # changes a second, in the fan-out


def join_all(system: str, live: Session) -> float:
    answer = live.join()
    if answer["joined"] != live.viewers:
        raise Failure(f"{NAMES[system]}: {answer['joined']:.0f} of {live.viewers} viewers joined")
    return answer["seconds"]


def counted(results: Results, system: str, play: Play) -> Play:
    results.count(system, play.expected, play.delivered)
    if not play.delivered:
        raise Failure(f"{NAMES[system]} delivered nothing")
    return play


def fan_out_once(plan: Plan, results: Results, system: str, viewers: int, large: bool) -> None:
    with session(system, viewers) as live:
        cpu = live.server.cpu()
        joining = join_all(system, live)
        joining_cpu = live.server.cpu() - cpu
        # A compiler that works at run time needs some thousands of deliveries.
        live.play(plan.size(1, 0), RATE if large else 20 * RATE)
        live.play(plan.size(1, 0) / 2, RATE)
        play = counted(results, system, live.play(plan.size(5, 1), RATE))
        figures = [(f"CPU per delivery, {viewers:,} viewers", "µs",
                    play.cpu / play.delivered * 1e6),
                   (f"Latency p50, {viewers:,} viewers", "ms", play.p50 * 1e3),
                   (f"Latency p99, {viewers:,} viewers", "ms", play.p99 * 1e3),
                   (f"Viewers' own CPU per delivery, {viewers:,} viewers", "µs",
                    play.load_cpu / play.delivered * 1e6)]
        if large and system != "floor":
            figures += [("Memory, idle", "MiB", live.idle_memory / MIB),
                        ("Memory per viewer", "KiB", live.added_memory() / viewers / KIB)]
        if large and system not in ("floor", "nats"):  # which have no state to give a joiner
            figures += [(f"{viewers:,} viewers join", "s", joining),
                        (f"{viewers:,} viewers join: server's CPU", "s", joining_cpu)]
        for title, unit, value in figures:
            results.measure(title, unit).add(system, value)


def fan_out(plan: Plan, results: Results) -> None:
    """CPU per delivery, latency, memory and joining"""
    small, large = plan.size(64, 8), plan.size(1000, 50)
    for _ in range(plan.rounds):
        for viewers in small, large:
            for system in "camsync", *PEERS, "floor":
                fan_out_once(plan, results, system, viewers, viewers == large)
    for viewers in small, large:
        cpu = results.measures[f"CPU per delivery, {viewers:,} viewers"]
        results.lines += [Line(cpu, cpu.best(PEERS), gain=2), Line(cpu, "floor", gain=0.5)]
    for viewers in small, large:
        for share in "p50", "p99":
            latency = results.measures[f"Latency {share}, {viewers:,} viewers"]
            results.lines += [Line(latency, latency.best(PEERS), gain=1)]
    limits = {"Memory, idle": 8, "Memory per viewer": 4, f"{large:,} viewers join": 2}
    for title, most in limits.items():
        measure = results.measures[title]
        results.lines += [Line(measure, measure.best(PEERS), under=most)]


def many_rooms(plan: Plan, results: Results) -> None:
    """4,000 viewers in 250 rooms"""
    viewers, rooms = plan.size(4000, 40), plan.size(250, 5)
    cpu = results.measure(f"{viewers:,} viewers in {rooms} rooms: CPU", "% of a core")
    lost = results.measure(f"{viewers:,} viewers in {rooms} rooms: lost", "deliveries")
    memory = results.measure(f"{viewers:,} viewers in {rooms} rooms: memory", "MiB")
    for system in "camsync", *PEERS:
        with session(system, viewers, rooms) as live:
            join_all(system, live)
            live.play(plan.size(2, 0), 2)
            seconds = plan.size(20 if system == "camsync" else 4, 1)
            for _ in range(plan.size(3, 1)):
                play = counted(results, system, live.play(seconds, 2))
                cpu.add(system, play.cpu / play.seconds * 100)
                lost.add(system, play.expected - play.delivered)
                memory.add(system, live.server.memory() / MIB)
    results.lines += [Line(cpu, cpu.best(PEERS), gain=1.5), Line(lost, under=0)]


def bytes_once(plan: Plan, system: str, cameras: int) -> list[tuple[float, Play]]:
    viewers, rate = plan.size(100, 4), 20 if system == "stream" else 0.5
    rounds = []
    with private_network() as network, session(system, viewers, 1, cameras, network) as live:
        join_all(system, live)
        live.play(plan.size(4, 2), rate)
        for _ in range(plan.rounds):
            before = live.server.ip_bytes()
            play = live.play(plan.size(18, 2), rate)  # a whole period of the clock's probes
            rounds.append(((live.server.ip_bytes() - before) / viewers / play.seconds, play))
    return rounds


def traffic(plan: Plan, results: Results) -> None:
    """bytes per viewer"""
    cases = [(system, cameras) for cameras in (1, 8) for system in ("camsync", *PEERS, "stream")]
    key()  # made before the threads, each of which would otherwise make its own
    with ThreadPoolExecutor(len(cases)) as pool:
        outcomes = list(pool.map(lambda case: bytes_once(plan, *case), cases))
    measures = {1: results.measure("Bytes per viewer, 1 camera", "B/s"),
                8: results.measure("Bytes per viewer, 8 cameras", "B/s")}
    for (system, cameras), rounds in zip(cases, outcomes):
        for per_second, play in rounds:
            counted(results, system, play)
            measures[cameras].add(system, per_second)
    results.lines += [Line(measures[1], "stream", gain=10), Line(measures[8], "stream", gain=40),
                      Line(measures[1], measures[1].best(PEERS), gain=1)]


def idle_costs(plan: Plan, results: Results, viewers: int) -> int:
    """Returns the memory that the viewers take, in one room."""
    with private_network() as network, session("camsync", viewers, network=network) as live:
        join_all("camsync", live)
        time.sleep(plan.size(1, 0))
        seconds = plan.size(6, 3)  # whole periods of the clients' probes
        cpu, sent = live.server.cpu(), live.server.ip_bytes()
        time.sleep(seconds)
        results.measure("CPU per idle viewer", "µs/s").add(
            "camsync", (live.server.cpu() - cpu) / seconds / viewers * 1e6)
        results.measure("Bytes per idle viewer", "B/s").add(
            "camsync", (live.server.ip_bytes() - sent) / seconds / viewers)
        return live.added_memory()


def costs(plan: Plan, results: Results) -> None:
    """camsync's costs per change, per room and per idle viewer"""
    count = plan.size(1000, 20)
    for _ in range(plan.rounds):
        in_one_room = idle_costs(plan, results, count)
        with session("camsync", count, rooms=count, cameras=8) as live:
            join_all("camsync", live)
            play = counted(results, "camsync", live.play(plan.size(3, 1), 2))
            results.measure("CPU per change, with its writer as the one viewer", "µs").add(
                "camsync", play.cpu / play.delivered * 1e6)
            results.measure("Memory per room, with 8 cameras and a writer", "KiB").add(
                "camsync", (live.added_memory() - in_one_room) / count / KIB)
