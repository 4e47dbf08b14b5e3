"""One Chromium for all of the console's tests."""

import functools

import pytest

from keys import make_key, make_token
from web import HTTP


@pytest.fixture(scope="session")
def chromium():
    from browser import Browser  # here, since a quick run has no Selenium

    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(*HTTP)


@pytest.fixture
def page(chromium, start_daemon, tmp_path):
    """Fails the test on any error in the browser's console. It is left before the daemons stop."""
    chromium.download_to(tmp_path / "downloads")
    yield chromium
    errors = chromium.errors()
    chromium.leave()
    assert errors == []


@pytest.fixture
def keyed(start_daemon, tmp_path):
    """A daemon with a key. `token(role, *flags)` makes a token for it."""
    key = make_key(tmp_path / "key")
    started = start_daemon("--key", key, *HTTP)
    started.token = functools.partial(make_token, key)
    return started
