"""Release 1 as a contender."""

import subprocess
from pathlib import Path

from processes import BUILD, RELEASE_1, ROOT, Failure
from results import Results


def builds(results: Results) -> dict[str, Path]:
    """Today's build folder; and release 1's, if this checkout has its commit."""
    done = subprocess.run([ROOT / "tests/release1/build.sh"], capture_output=True, text=True)
    if done.returncode == 3:
        results.notes.append(f"Nothing was compared with release 1: {done.stderr.strip()}.")
        return {"camsync": BUILD}
    if done.returncode:
        raise Failure(f"release 1 did not build:\n{done.stderr[-2000:]}")
    return {"camsync": BUILD, "release 1": RELEASE_1}
