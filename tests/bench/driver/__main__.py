"""Runs camsync beside its alternatives on loopback, and prints a table of ratios."""

import argparse
import json
import resource
import sys
from dataclasses import asdict
from pathlib import Path

import camera
import frames
import logs
import neighbours
import network
import page
import plot
import report
from processes import BUILD, ROOT, Failure
from results import Plan, Results

ROWS = {"fanout": network.fan_out, "rooms": network.many_rooms, "bytes": network.traffic,
        "busy": neighbours.busy_room, "error": camera.path_error, "rates": frames.frame_rates,
        "solver": camera.solver, "dearest": frames.dearest, "log": logs.long_logs,
        "costs": network.costs}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "./run bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="rows:\n" + "\n".join(f"  {name:9}{row.__doc__}" for name, row in ROWS.items()))
    parser.add_argument("rows", nargs="*", metavar="ROW", help="default: all")
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it works")
    parser.add_argument("--rounds", type=int, help="default: 3, or 1 with --quick")
    parser.add_argument("--clips", type=Path, default=ROOT.parent / "shared/motion", metavar="DIR",
                        help="BVH clips for the row `error`")
    parser.add_argument("--matches", type=Path, default=ROOT.parent / "shared/matches",
                        metavar="DIR", help="MAP.track.jsonl and MAP.obj, for the row `rates`")
    parser.add_argument("--page", action="store_true",
                        help="measure only the rows named, then rewrite the tables of "
                             "docs/benchmarks.md from each row's last full run")
    parser.add_argument("--out", type=Path, default=BUILD / "bench", metavar="DIR",
                        help="for results.json and benchmarks.png; default: build/bench")
    options = parser.parse_args()
    for name in options.rows:
        if name not in ROWS:
            parser.error(f"there is no row {name!r}; the rows are {', '.join(ROWS)}")
    if options.rounds is not None and options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main() -> int:
    options = parse()
    options.out.mkdir(parents=True, exist_ok=True)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    plan = Plan(options.rounds or (1 if options.quick else 3), options.quick, options.clips,
                options.matches)
    results, status = Results(), 0
    if plan.quick:
        results.notes.append("This was a quick run: the targets are for the full sizes.")
    for name in dict.fromkeys(options.rows or ([] if options.page else ROWS)):
        print(f"Measuring {ROWS[name].__doc__}", file=sys.stderr)
        row = Results()
        try:
            ROWS[name](plan, row)
            if not plan.quick:
                page.keep(options.out, name, row)
        except Failure as failure:
            results.notes.append(f"The row `{name}` failed: {failure}")
            status = 1
        results.merge(row)
    if options.page:
        try:
            page.renew(options.out, ROWS)
        except Failure as failure:
            print(failure, file=sys.stderr)
            status = 1
        if not options.rows:
            return status
    print(report.markdown(results))
    (options.out / "results.json").write_text(json.dumps(
        {"measures": [asdict(each) for each in results.measures.values()],
         "deliveries": results.deliveries}, indent=1))
    plot.draw(results, options.out / "benchmarks.png")
    return status


if __name__ == "__main__":
    sys.exit(main())
