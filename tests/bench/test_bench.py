"""The benchmark runs, and its counts add up. Its timings are not judged."""

import json
import subprocess

import pytest
from programs import ROOT, SHARED

pytestmark = pytest.mark.slow

PEERS = ["nats", "nats-kv", "colyseus"]


def bench(*arguments):
    return subprocess.run([ROOT / "run", "bench", *arguments], capture_output=True, text=True,
                          timeout=1200)


def test_a_quick_run_measures_every_row_and_counts_every_delivery(tmp_path):
    done = bench("--quick", "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    results = json.loads((tmp_path / "results.json").read_text())
    values = {each["title"]: each["values"] for each in results["measures"]}

    fan_out, rooms, show, costs = 10 * (8 + 50), 2 * 40, 2 * 4, 2 * 20
    due = {"camsync": fan_out + rooms + show + costs, "floor": fan_out, "stream": 40 * show,
           **dict.fromkeys(PEERS, fan_out + rooms + show)}
    assert results["deliveries"] == {system: [count, count] for system, count in due.items()}
    assert values["Allocations per frame"] == {"camsync": [0]}
    assert all(value > 0 for each in values["CPU per delivery, 50 viewers"].values()
               for value in each)
    # 4 viewers and the writer, at 20 Hz, each with 7 more cameras of 32 bytes.
    [one], [eight] = (values[f"Bytes per viewer, {each}"]["stream"]
                      for each in ("1 camera", "8 cameras"))
    assert 0.25 < (eight - one) / (5 / 4 * 20 * 7 * 32) < 1.25
    waits = [each for title, each in values.items() if title.startswith("Another room's")]
    assert len(waits) == 4
    assert values["Casts per frame, `steer`"]["camsync"][0] >= 1
    assert "| Restarting, 20,000 changes: time (ms) |" in done.stdout
    assert (tmp_path / "benchmarks.png").read_bytes().startswith(b"\x89PNG")

    refused = bench("fanuot")
    assert refused.returncode == 2 and "there is no row 'fanuot'" in refused.stderr

    if not (SHARED / "motion").is_dir():
        pytest.skip("the rows `error` and `rates` were not run: ../shared is absent")
    assert values["30 against 144 fps, `chase`: largest gap"]["camsync"][0] <= 1
    # The runner covers 3 to 4 m/s, and streaming shows it 0.15 s late.
    assert 200 < values["Camera error, bones on time"]["stream"][0] < 700
