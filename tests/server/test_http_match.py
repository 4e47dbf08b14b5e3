"""The HTTP API beside a game: its clock, instant replay, axes, deadlines and --max-rate."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest

from programs import json_lines
from web import HTTP, as_json, http_address, post, read_room, request

ROOM = "/api/rooms/default"
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def site(start_daemon):
    return start_daemon(*HTTP)


def test_a_rewind_from_a_mark_is_shown_until_live(site):
    post(site, {"clock": 500, "rate": 0})
    post(site, {"mark": "goal"})
    post(site, {"rewind": "goal", "before": 3, "speed": 0})
    room = read_room(site)
    assert (room["game_time"], room["rate"]) == (500, 0)
    assert room["rewind"] == {"from": 497, "speed": 0, "shown": 497}
    post(site, {"live": True})
    assert "rewind" not in read_room(site)
    started = post(site, {"rewind": -100, "for": 50, "speed": 0.5})["t"]
    rewind = read_room(site)["rewind"]
    assert (rewind["from"], rewind["until"]) == (400, pytest.approx(started + 100))


@pytest.mark.parametrize("cue, status, cause", [
    ({"rewind": "goal"}, 404, 'no mark "goal"'), ({"rewind": True}, 400, "a game time, a mark"),
    ({"rewind": 5, "speed": -1}, 400, "speed must be from 0"), ({"live": False}, 400, "true"),
    ({"clock": "soon"}, 400, "finite number"), ({"clock": 1, "speed": 2}, 400, "does not go with"),
    ({"level": "../arena.obj"}, 400, "named by its hash"),
    ({"mark": "frag", "players": ["Ada"]}, 400, "nor a name on the roster"),
    ({"mark": "frag", "players": list(range(33))}, 400, "at most 32"),
    ({"rail": "r", "points": [[0, 0, 0], [1, 0, 0]], "keys": [{}]}, 400, "2 points and 1 keys"),
    ({"rail": "r", "points": [[0, 0, 0], [1, 0, 0]], "keys": [{}, {"fvo": 1}]}, 400, "key 2: ")])
def test_a_bad_cue_is_refused_with_its_cause(site, cue, status, cause):
    assert cause in post(site, cue, status=status)["error"]
    assert read_room(site)["rev"] == 0


def test_a_cue_past_its_deadline_is_dropped(site):
    then = post(site, {"mark": "start"})["t"]
    assert post(site, {"mark": "late", "deadline": then + 1e-6}, status=409)["code"] == "expired"
    assert post(site, {"mark": "in time", "deadline": then + 60})["rev"] == 2


def test_positions_are_in_the_axes_that_the_query_names(site):
    for cue in ({"camera": "turret", "set": {"anchor": [1000, 500, 100]}},
                {"rail": "track", "points": [[0, 0, 100], [1000, 500, 100]]}):
        as_json(request(site, ROOM + "/cues?axes=Source", "POST", json.dumps(cue), headers=JSON))
    assert read_room(site)["cameras"]["turret"]["anchor"] == [-12.7, 2.54, -25.4]
    room = as_json(request(site, ROOM + "?axes=source"))
    assert room["cameras"]["turret"]["anchor"] == room["rails"]["track"]["points"][1]
    assert room["rails"]["track"]["points"][1] == [1000, 500, 100]
    cues = json_lines(request(site, ROOM + "/cues?axes=unreal").data.decode())
    assert cues[0]["set"]["anchor"] == [2540, -1270, 254]
    assert "unreal" in as_json(request(site, ROOM + "?axes=quake"), 400)["error"]


@pytest.mark.parametrize("name", [".", "..", "a/../b", "a + b&c=d?", "100%", "舞台"])
def test_any_room_can_be_named_in_the_query(site, name):
    site.run("mark", "start", "--room", name)
    query = "?" + urlencode({"axes": "gltf", "room": name})
    assert as_json(request(site, "/api/rooms/-" + query))["room"] == name
    assert json.loads(request(site, "/api/rooms/-/cues" + query).data)["mark"] == "start"


def test_a_client_that_has_stopped_sending_is_still_answered(site):
    post(site, {"mark": "start"})
    for path, expected in ((ROOM, b'"rev":1'), (ROOM + "/cues", b'"mark":"start"')):
        with socket.create_connection(http_address(site), timeout=30) as link:
            link.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
            link.shutdown(socket.SHUT_WR)
            assert expected in link.makefile("rb").read()


def test_a_writer_is_slowed_to_the_rate_and_loses_nothing(start_daemon):
    site = start_daemon(*HTTP, "--max-rate", "20")
    began = time.monotonic()
    assert [post(site, {"mark": "beat"})["rev"] for _ in range(40)] == list(range(1, 41))
    assert time.monotonic() - began >= 19 / 20  # the first 20 are a burst


def test_a_writer_far_over_the_rate_is_told_so(start_daemon):
    site = start_daemon(*HTTP, "--max-rate", "1")
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda _: request(site, ROOM + "/cues", "POST", '{"mark":"x"}',
                                                  headers=JSON), range(16)))
    statuses = [answer.status for answer in answers]
    assert set(statuses) == {200, 429}
    assert read_room(site)["rev"] == statuses.count(200)
    assert b"--max-rate allows 1" in answers[statuses.index(429)].data


def test_many_downloads_at_once_are_whole_and_some_may_be_abandoned(site):
    for n in range(40):
        post(site, {"rail": f"rail {n}", "points": [[n, k * 1.0001, 0] for k in range(256)]})
    sheet = request(site, ROOM + "/cues").data

    def download(n):
        if n % 2:
            return request(site, ROOM + "/cues").data == sheet and read_room(site)["rev"] == 40
        with socket.create_connection(http_address(site), timeout=30) as link:
            link.sendall(f"GET {ROOM}{'/cues' * (n % 4 // 2)} HTTP/1.1\r\n\r\n".encode())
        return True

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(download, range(32)))
    assert sheet.count(b"\n") == 40
