"""Viewers behind a NAT that restarts, and on a path that drops large datagrams."""

import json
import subprocess
from types import SimpleNamespace

import pytest

from programs import BUILD, camsync
from relay import Relay
from running import watching
from web import HTTP, metrics, post

RAIL = [[1000 * i, i * 37 % 101, -999 * i] for i in range(256)]


def test_a_full_daemon_takes_back_all_its_viewers_from_new_ports(start_daemon):
    daemon = start_daemon(*HTTP, "--max-viewers", 400)
    back, seconds = subprocess.run([BUILD / "tests/net_rebinder", daemon.address, "400", "4"],
                                   capture_output=True, check=True).stdout.split()
    assert int(back) == 400 and float(seconds) < 10
    assert metrics(daemon)["camsync_slots_reclaimed_total"] > 0
    assert daemon.diagnostics().count("stale connections are making way") in (1, 2)


class NarrowRelay(Relay):
    """Drops datagrams whose payload is over `most` bytes."""

    def __init__(self, daemon, most):
        super().__init__(daemon)
        self.most = most

    def take(self, way_in, data, sender):
        if len(data) <= self.most:
            super().take(way_in, data, sender)


@pytest.mark.parametrize("most", [1006, 548])
def test_records_snapshots_and_requests_get_through_a_small_mtu(start_daemon, tmp_path, most):
    daemon = start_daemon(*HTTP)
    post(daemon, {"camera": "main", "set": {"yaw": 1}})
    with NarrowRelay(daemon, most) as relay:
        with watching(SimpleNamespace(address=relay.address)) as next_cue:
            for count in 256, 105, 70:  # in fragments; one large datagram; one of middling size
                post(daemon, {"rail": "r", "points": RAIL[:count]})
                assert len(next_cue()["points"]) == count
        (tmp_path / "sheet").write_text(json.dumps({"t": 0, "rail": "s", "points": RAIL}))
        camsync("replay", tmp_path / "sheet", "--server", relay.address)
        assert json.loads(camsync("get", "--server", relay.address).stdout)["rev"] == 5
