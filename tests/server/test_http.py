"""The HTTP API and the WebSocket, against a real daemon."""

import asyncio
import json
import socket
import struct
import subprocess

import pytest
import websockets

from cues import write_lines
from keys import make_key, make_token
from programs import camsync, json_lines, wait_for
from running import sleeps_for_a_second, write_sheet
from web import HTTP, as_json, http_address, metrics, post, read_room, request, room_path

YAW = {"camera": "main", "set": {"yaw": 90}}


@pytest.fixture
def site(start_daemon):
    return start_daemon(*HTTP)


@pytest.fixture
def keyed(start_daemon, tmp_path):
    daemon = start_daemon(*HTTP, "--key", make_key(tmp_path / "key"))
    daemon.token = lambda *arguments, **options: make_token(tmp_path / "key", *arguments, **options)
    return daemon


def connect(daemon, first=b""):
    link = socket.create_connection(http_address(daemon), timeout=30)
    link.sendall(first)
    return link


def read_all(link):
    with link, link.makefile("rb") as stream:
        return stream.read()


def test_a_posted_cue_is_what_the_cli_gets_and_the_reverse(site):
    assert post(site, YAW)["rev"] == 1
    site.run("set", "wide", "fov=100")
    over_http, over_enet = read_room(site), site.get()
    assert over_http["cameras"]["main"]["yaw"] == 90 and over_http["cameras"]["wide"]["fov"] == 100
    assert {**over_http, "time": 0} == {**over_enet, "time": 0}


def test_a_cue_with_a_time_waits_for_it(site):
    post(site, YAW)
    assert post(site, {"t": 5000, "camera": "main", "set": {"yaw": 10}}) == {"rev": 2, "t": 5000}
    assert read_room(site)["cameras"]["main"]["yaw"] == 90


@pytest.mark.parametrize("when", [{"in": 60}, {"t": 5000}])
@pytest.mark.parametrize("what", [{"reset": True}, {"cancel": 2}, {"break": "main"}])
def test_what_cannot_wait_is_refused_with_a_time_to_come(site, what, when):
    post(site, YAW)
    post(site, {**YAW, "in": 900})
    assert "cannot be scheduled" in post(site, {**what, **when}, status=400)["error"]
    assert len(read_room(site)["scheduled"]) == 1


def test_a_cue_may_name_players_on_the_roster(site):
    site.run("roster", "7=Ada", "9=Grace")
    post(site, {"camera": "main", "set": {"target": "ada", "group": ["Grace", 3]}})
    camera = read_room(site)["cameras"]["main"]
    assert (camera["target"], camera["group"]) == (7, [9, 3])
    assert "roster" in post(site, {"camera": "main", "set": {"target": "Bob"}}, status=400)["error"]


def test_a_plus_in_a_path_is_a_plus(site):
    site.run("set", "main", "--room", "a+b")
    assert list(as_json(request(site, "/api/rooms/a+b"))["cameras"]) == ["main"]


def test_any_room_name_can_be_percent_encoded(site):
    names = ["b", "a/../b", "../x", ".", "..", "a//b", "a/log", "100%", "%41", "a+b c?d#e&f=g;h",
             '"<i>"', "語" * 21, "/" * 63]
    for yaw, name in enumerate(names):
        post(site, {"camera": "main", "set": {"yaw": yaw}}, room=name)
    for yaw, name in enumerate(names):
        room = read_room(site, name)
        assert (room["room"], room["rev"], room["cameras"]["main"]["yaw"]) == (name, 1, yaw)


@pytest.mark.parametrize("name", ["x" * 64, "a%0Ab", "a%00b", "%FF", "a%zz", "a%2"])
def test_a_bad_room_name_is_refused(site, name):
    assert "name" in as_json(request(site, "/api/rooms/" + name), 400)["error"]


def test_an_error_is_json_with_its_status_and_cause_and_changes_nothing(site):
    post(site, YAW)
    for cue, status, cause in [({"camera": "main", "set": {"yaw": 1, "ptich": 1}}, 400, "pitch"),
                               ({"camera": "main", "set": {"fov": 500}}, 400, "out of range"),
                               (b'{"camera":', 400, "JSON"), (b"", 400, "JSON"),
                               ({"take": "nobody"}, 404, "nobody"),
                               (b" " * 2_000_000, 413, "65536")]:
        assert cause in post(site, cue, status=status)["error"]
    form = {"Content-Type": "text/plain"}
    assert "application/json" in post(site, YAW, status=415, headers=form)["error"]
    assert as_json(request(site, "/api/nothing"), 404)["code"] == "not_found"
    chunked = request(site, "/api/rooms/default/cues", "POST",
                      headers={"Transfer-Encoding": "chunked"})
    assert "Content-Length" in as_json(chunked, 411)["error"]
    wrong = request(site, "/api/rooms/default", "DELETE")
    assert as_json(wrong, 405) and wrong.headers["allow"] == "GET, HEAD"
    assert as_json(request(site, "/" + "x" * 600), 414)
    assert as_json(request(site, "/", headers={"Cookie": "x" * 20000}), 431)
    assert read_room(site)["rev"] == 1


def test_the_habits_of_common_clients_are_met(site):
    body = b"\xef\xbb\xbf" + json.dumps(YAW, indent=2).replace("\n", "\r\n").encode()
    post(site, body, headers={"Content-Type": "Application/JSON; charset=utf-8"})
    post(site, body, headers={"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c",
                              "HTTP2-Settings": "AAMAAABk"})
    assert as_json(request(site, "/api/rooms/default/?t=1", headers={"Cookie": "x" * 8000}))
    head = request(site, "/healthz", "HEAD")
    assert (head.status, head.data) == (200, b"")
    link = connect(site, b"POST /api/rooms/default/cues HTTP/1.1\r\nHost: localhost\r\n"
                   b"Content-Type: application/json\r\nExpect: 100-continue\r\n"
                   b"Content-Length: %d\r\n\r\n" % len(body))
    assert link.recv(100).startswith(b"HTTP/1.1 100 ")
    link.sendall(body)
    assert b'"rev":3' in read_all(link)


def test_a_request_may_come_a_byte_at_a_time(site):
    body = json.dumps(YAW).encode()
    link = connect(site)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in (b"POST /api/rooms/a%%2Fb/cues HTTP/1.0\r\nContent-Type: application/json\r\n"
                 b"Content-Length: %d\r\n\r\n%s" % (len(body), body)):
        link.sendall(bytes([byte]))
        request(site, "/healthz")  # the daemon has had a turn in which to read it
    assert b'"rev":1' in read_all(link)
    assert read_room(site, "a/b")["rev"] == 1


def test_clients_that_stall_hold_up_nobody_and_are_closed(site):
    stalled = [connect(site, first) for first in (
        b"", b"GET / HTTP/1.1\r\nHo", b"CONNECT localhost:1 HTTP/1.1\r\n\r\n",
        b"POST /api/rooms/default/cues HTTP/1.1\r\nContent-Length: 50\r\n\r\n{")]
    assert post(site, YAW)["rev"] == 1
    assert [read_all(link) for link in stalled] == [b""] * 4


def test_another_origin_or_host_name_can_neither_read_nor_write(site):
    own = "%s:%d" % http_address(site)
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"},
                    {"Origin": "http://127.0.0.1:1"}, {"Origin": f"http://{own}.other.example"},
                    {"Host": "other.example"}, {"Host": "127.0.0.1.other.example"},
                    {"Host": "other.example:80", "Origin": "http://other.example:80"}):
        assert post(site, YAW, status=403, headers=headers)["code"] == "forbidden"
        for path in ("/", "/api/rooms", "/api/rooms/default", "/api/rooms/default/log"):
            response = request(site, path, headers=headers)
            assert response.status == 403 and "access-control-allow-origin" not in response.headers
    assert post(site, YAW, headers={"Origin": f"http://{own}"})["rev"] == 1


def test_a_proxys_host_name_can_be_allowed(start_daemon):
    site = start_daemon(*HTTP, "--http-host", "a.example, Cams.example")
    post(site, YAW, headers={"Host": "cams.example", "Origin": "https://cams.example"})
    post(site, YAW, headers={"Origin": "https://a.example"})
    post(site, YAW, status=403, headers={"Origin": "https://a.example:8443"})
    assert "--http-host" in post(site, YAW, status=403, headers={"Host": "b.example"})["error"]


def test_every_room_route_needs_a_token_for_that_room(keyed):
    director = keyed.token("director")
    post(keyed, YAW, token=director)
    altered = director[:40] + ("A" if director[40] != "A" else "B") + director[41:]
    for path in ("", "/log", "/cues"):
        for token in (None, "nonsense", altered):
            response = request(keyed, "/api/rooms/default" + path, token=token)
            assert as_json(response, 401) and response.headers["www-authenticate"] == "Bearer"
        elsewhere = keyed.token("director", room="other")
        assert request(keyed, "/api/rooms/default" + path, token=elsewhere).status in (401, 403)
        assert request(keyed, "/api/rooms/default" + path, token=director).status == 200
    post(keyed, YAW, status=401)
    as_json(request(keyed, "/api/rooms"), 401)
    assert request(keyed, "/healthz").status == 200
    assert director not in keyed.diagnostics()


def test_roles_hold_and_a_cue_cannot_choose_its_author(keyed):
    operator = keyed.token("operator", "--name", "Ana")
    post(keyed, YAW, status=403, token=keyed.token("viewer"))
    post(keyed, {**YAW, "by": "the director"}, token=operator)
    post(keyed, {"take": "main"}, status=403, token=operator)
    cues = json_lines(request(keyed, "/api/rooms/default/cues", token=operator).data.decode())
    assert [cue["by"] for cue in cues] == ["Ana"]


def test_a_minimum_delay_holds_on_every_route(keyed, tmp_path):
    director, late = keyed.token("director"), keyed.token("viewer", "--min-delay", "3")

    def seen():
        log = request(keyed, room_path("default") + "/log", token=late).data
        (tmp_path / "copy").write_bytes(log)
        sheet = request(keyed, room_path("default") + "/cues", token=late).data.decode()
        return (len(json_lines(camsync("log", tmp_path / "copy").stdout)), len(json_lines(sheet)),
                read_room(keyed, token=late)["rev"])

    post(keyed, YAW, token=director)
    wait_for(lambda: read_room(keyed, token=late)["rev"] == 1, "the delay to pass")
    stamp = post(keyed, {"mark": "goal"}, token=director)["t"]
    early = seen()
    assert early == (1, 1, 1) or read_room(keyed, token=director)["time"] > stamp + 3
    wait_for(lambda: seen() == (2, 2, 2), "the delay to pass")
    post(keyed, {"reset": True}, token=director)
    post(keyed, {"mark": "next match"}, token=director)
    early = request(keyed, room_path("default") + "/log", token=late).data
    assert b"next match" not in early or read_room(keyed, token=director)["time"] > 3


def test_the_list_of_rooms_shows_a_token_only_its_own(keyed):
    for room in ("a", "b"):
        post(keyed, YAW, room=room, token=keyed.token("director", room=room))
    listed = as_json(request(keyed, "/api/rooms", token=keyed.token("viewer", room="a")))
    assert listed == {"rooms": [{"room": "a", "viewers": 0}]}


def test_downloads_are_the_log_and_what_the_cli_prints_of_it(site, tmp_path):
    site.run("replay", write_sheet(tmp_path / "sheet", 4000), "--speed", "max")
    log = site.data / "default.camlog"
    assert request(site, "/api/rooms/default/log").data == log.read_bytes()
    cues = request(site, "/api/rooms/default/cues")
    assert cues.data.decode() == camsync("log", log).stdout and cues.data.count(b"\n") == 4000
    assert cues.headers["content-disposition"] == "attachment; filename*=UTF-8''default.jsonl"


def test_a_stalled_download_with_more_input_leaves_the_daemon_asleep(site):
    for _ in range(1000):  # far more than the sockets hold
        post(site, {"rail": "long", "points": [[n * 1000.0001, 999.9999, -1.0001]
                                               for n in range(256)]})
    with connect(site, b"GET /api/rooms/default/cues HTTP/1.1\r\n\r\n") as link:
        assert link.recv(12) == b"HTTP/1.1 200"
        link.sendall(b"GET / HTTP/1.1\r\n\r\n")
        wait_for(lambda: sleeps_for_a_second(site), "the daemon to sleep")


def test_reading_a_room_creates_no_file(site):
    assert read_room(site, "new")["cameras"] == {}
    assert request(site, "/api/rooms/new/cues").status == 404
    assert list(site.data.iterdir()) == []


def test_the_page_is_served_under_a_strict_policy(site):
    page = request(site, "/")
    assert page.headers["content-type"].startswith("text/html") and b"camsync" in page.data
    assert page.headers["x-content-type-options"] == "nosniff"
    assert "script-src 'self' 'wasm-unsafe-eval';" in page.headers["content-security-policy"]
    assert request(site, "/..%2F..%2FCMakeLists.txt").status == 404


def on_socket(daemon, talk, path="/ws", subprotocols=("camsync",), **options):
    async def run():
        url = "ws://%s:%d%s" % (*http_address(daemon), path)
        async with websockets.connect(url, subprotocols=subprotocols, **options) as link:
            return await asyncio.wait_for(talk(link), 30)
    return asyncio.run(run())


async def closing_code(link):
    await link.wait_closed()
    return link.close_code


@pytest.mark.parametrize("options, status", [({"origin": "http://other.example"}, 403),
                                             ({"path": "/elsewhere"}, 400),
                                             ({"subprotocols": None}, 400),
                                             ({"subprotocols": ["http"]}, 400)])
def test_a_websocket_is_refused_from_elsewhere(site, options, status):
    with pytest.raises(websockets.InvalidHandshake) as refusal:
        on_socket(site, closing_code, **options)
    # From version 14 of websockets, the status is on the exception's response.
    assert getattr(refusal.value, "response", refusal.value).status_code == status


@pytest.mark.parametrize("message, code", [("text", 1003), (bytes(9000), 1009), (b"\x07x", 1002),
                                           (b"", 1002)], ids=["text", "long", "lane", "empty"])
def test_a_bad_websocket_message_closes_it_with_the_reason(site, message, code):
    async def talk(link):
        await link.send(message)
        return await closing_code(link)

    assert on_socket(site, talk) == code
    wait_for(lambda: metrics(site)["camsync_viewers"] == 0, "the session to end")


def field(tag, value):
    """A small number or a text, as docs/protocol.md encodes it."""
    if isinstance(value, int):
        return bytes([tag * 2, value])
    size = len(value)
    length = [size] if size < 128 else [size % 128 + 128, size // 128]
    return bytes([tag * 2 + 1, *length]) + value.encode()


HELLO, CHALLENGE, REFUSED, JOIN, WELCOME = (bytes([0, kind]) for kind in range(1, 6))
REQUESTS, FAST_LANE = bytes([0, 9]), 1


def test_a_websocket_with_a_token_joins_and_is_sent_the_room(keyed):
    director = keyed.token("director")
    for number in range(200):
        post(keyed, {"camera": f"{number:063}", "set": {"yaw": 1}}, token=director)

    async def talk(link):
        await link.send([HELLO, field(8, 1) + field(9, 1), field(19, keyed.token("viewer"))])
        assert (await link.recv()).startswith(CHALLENGE)
        await link.send(JOIN + field(5, 1) + field(7, 9) + field(21, "default"))
        while not (message := await link.recv()).startswith(WELCOME):
            pass
        return message, as_json(request(keyed, "/api/rooms", token=director))

    welcome, listed = on_socket(keyed, talk, origin="http://%s:%d" % http_address(keyed))
    assert all(b"%063d" % number in welcome for number in range(200))
    assert listed == {"rooms": [{"room": "default", "viewers": 1}]}
    wait_for(lambda: metrics(keyed)["camsync_viewers"] == 0, "the session to end")


async def hold_main(link):
    grab = "\1" + (field(4, 2) + field(5, "main")).decode()
    await link.send(HELLO + field(8, 1) + field(9, 1))
    await link.send(JOIN + field(5, 1) + field(7, 9) + field(21, "default") + field(22, "Ana"))
    await link.send(REQUESTS + field(5, 1) + field(16, chr(len(grab)) + grab))
    while (await link.recv())[0] != FAST_LANE:
        pass


def test_a_replay_goes_on_past_a_held_camera_and_says_so(site, tmp_path):
    post(site, YAW)
    sheet = write_lines(tmp_path / "cues", {"t": 0, **YAW}, {"t": 0, **YAW},
                        {"t": 0, "mark": "end"})

    async def talk(link):
        await hold_main(link)
        return site.run("replay", sheet, "--speed", "max", status=1).stderr

    said = on_socket(site, talk)
    assert said.count("held by Ana") == 1 and "held camera: 2" in said
    assert json_lines(camsync("log", site.data / "default.camlog").stdout)[-1]["mark"] == "end"


def test_a_hold_taken_over_a_websocket_binds_http_and_osc(start_daemon):
    site = start_daemon(*HTTP, "--osc", "127.0.0.1:0")
    post(site, YAW)

    async def talk(link):
        await hold_main(link)
        osc = site.ready[1].split()[-1].split(":")
        subprocess.run(["oscsend", *osc, "/camsync/default/main/yaw", "i", "5"], check=True)
        refusal = post(site, YAW, status=409)
        wait_for(lambda: "held by Ana" in site.diagnostics(), "OSC to be refused")
        return refusal

    assert on_socket(site, talk) == {"error": 'camera "main" is held by Ana', "code": "held"}
    wait_for(lambda: metrics(site)["camsync_viewers"] == 0, "the holder to leave")
    assert post(site, YAW)["rev"] == 2


def test_a_websocket_without_a_token_is_told_why_before_it_is_closed(keyed):
    async def talk(link):
        await link.send(HELLO + field(8, 1) + field(9, 1))
        return await link.recv(), await closing_code(link)

    refusal, code = on_socket(keyed, talk)
    assert refusal.startswith(REFUSED) and b"needs a token" in refusal and code == 1000


def test_the_daemon_stops_cleanly_with_connections_open(site):
    async def talk(link):
        waiting = [connect(site), connect(site, b"POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\n")]
        request(site, "/healthz")
        assert site.stop() == 0, site.diagnostics()
        return [read_all(each) for each in waiting]

    assert on_socket(site, talk) == [b"", b""]


def test_a_client_that_leaves_in_mid_request_does_no_harm(site):
    post(site, YAW)
    for first in (b"GET /api/rooms/default/log HTTP/1.1\r\n\r\n", b"\0\1\2\r\n\r\n", b"\r\n\r\n",
                  b"GET /healthz HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\n\r\n",
                  b"POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\nxx"):
        with connect(site, first) as link:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert read_room(site)["rev"] == 1
