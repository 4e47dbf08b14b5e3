"""Makes parts of the SDK, in build/sdk."""

import contextlib
import fcntl
import functools

from building import run
from programs import ROOT

SDK = ROOT / "build/sdk"


@contextlib.contextmanager
def sdk_lock():
    """Tests run side by side, so one at a time uses build/sdk and build/sdk-parts."""
    SDK.parent.mkdir(exist_ok=True)
    with open(SDK.parent / "sdk.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.cache
def make_sdk(*parts):
    """What is up to date is left as it is."""
    with sdk_lock():
        run(ROOT / "run", "sdk", *parts)
    return SDK
