"""What takes minutes of real time: many crashes, and a long stall."""

import pytest

from games import DISCONNECTED, Game, check_against_log, kill_under_load
from programs import wait_for
from relay import Relay

pytestmark = pytest.mark.slow


def test_no_acknowledged_change_is_lost_or_doubled_in_100_kills_under_load(daemon):
    kill_under_load(daemon, 100)


def test_a_game_that_stalls_for_30_s_stays_connected(daemon):
    with Relay(daemon, 0.05, 0.01) as relay, Game(relay.address, "other", 30) as other, \
            Game(relay.address, "loader", 5) as loader:
        other.wait_until_live()
        start = loader.wait_until_live().status["now"]
        loader.tell("s")
        wait_for(lambda: loader.status["now"] > start + 36, "the stall to end", 90)
        check_against_log(daemon, [other, loader], [])
    frames = [status["now"] for status in loader.lines["status"]]
    assert max(after - before for before, after in zip(frames, frames[1:])) >= 30
    assert not loader.events(DISCONNECTED)
