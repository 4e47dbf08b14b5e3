"""Ways to the real daemon: through a list of addresses, and through a game's own netcode."""

import socket
import subprocess

import pytest

from keys import make_key, make_token
from programs import BUILD, ENV, camsync, wait_for


@pytest.fixture
def silent_address():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        yield "127.0.0.1:%d" % silent.getsockname()[1]


def test_a_client_goes_on_to_the_next_address_of_a_list(daemon, silent_address):
    camsync("set", "main", "fov=33", "--server", f"{silent_address},{daemon.address}")
    assert daemon.get()["rev"] == 1


def test_a_host_passes_a_carried_client_on_to_a_keyed_daemon(start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    daemon, token = start_daemon("--key", key), make_token(key, "director")
    with subprocess.Popen([BUILD / "tests/relay_game", daemon.address, token], env=ENV) as game:
        wait_for(lambda: daemon.get("--token", token)["rev"] == 1, "the game's change")
        daemon.run("set", "main", "fov=44", "--token", token)
        assert game.wait(40) == 0
