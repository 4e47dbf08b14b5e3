"""Makes parts of the SDK, in build/sdk."""

import fcntl
import functools

from building import run
from programs import ROOT

SDK = ROOT / "build/sdk"


@functools.cache
def make_sdk(*parts):
    """Tests run side by side, so one makes it at a time. What is up to date is left as it is."""
    SDK.parent.mkdir(exist_ok=True)
    with open(SDK.parent / "sdk.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run(ROOT / "run", "sdk", *parts)
    return SDK
