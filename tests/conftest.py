"""Fixtures for tests that run the real programs."""

import pytest

from programs import SHARED, Daemon


def pytest_ignore_collect(collection_path, config):
    """A quick run does not even import a slow file, whose packages may not be installed."""
    if config.option.markexpr == "not slow" and collection_path.match("test_*.py"):
        return "\npytestmark = pytest.mark.slow\n" in collection_path.read_text() or None
    return None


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
