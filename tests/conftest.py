"""Fixtures for tests that run the real programs."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from programs import SHARED, Daemon  # noqa: E402


@pytest.fixture
def start_daemon(tmp_path):
    """Starts daemons on free loopback ports, and stops them after the test."""
    started = []

    def start(*flags, data=None, **options):
        started.append(Daemon(data or tmp_path / "data", *flags, **options))
        return started[-1]

    yield start
    for each in started:
        each.finish()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return SHARED
