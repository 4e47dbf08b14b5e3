"""A room's level over HTTP, and the daemon's readiness."""

import resource
import socket

import pytest

from keys import make_key, make_token
from programs import wait_for
from web import HTTP, as_json, http_address, post, read_room, request

LEVEL = "/api/rooms/default/level"
WALL = "v 0 0 0\nv 4 0 0\nv 4 2.5 0\nf 1 2 3\n"


@pytest.fixture
def site(start_daemon):
    return start_daemon(*HTTP)


def upload(daemon, body, query="", status=200, **options):
    return as_json(request(daemon, LEVEL + query, "POST", body, **options), status)


def begin_upload(daemon, size):
    link = socket.create_connection(http_address(daemon), timeout=30)
    link.sendall(f"POST {LEVEL} HTTP/1.1\r\nExpect: 100-continue\r\n"
                 f"Content-Length: {size}\r\n\r\n".encode())
    return link


def test_a_level_is_stored_once_and_changes_with_the_map(site):
    assert as_json(request(site, LEVEL), 404)
    first = upload(site, WALL)["level"]
    assert read_room(site)["level"] == first
    assert request(site, LEVEL).data.decode() == WALL
    second = upload(site, WALL.replace("2.5", "3"))
    assert (second["rev"], read_room(site)["level"]) == (2, second["level"])
    assert request(site, f"{LEVEL}?hash={first}").data.decode() == WALL
    post(site, {"level": first})
    assert upload(site, (site.data / f"{first}.cammesh").read_bytes())["level"] == first
    assert len(list(site.data.glob("*.cammesh"))) == 2
    post(site, {"level": None})
    assert "level" not in read_room(site)
    assert "not stored" in post(site, {"level": "0" * 32}, status=404)["error"]


@pytest.mark.parametrize("saved", [b"\xef\xbb\xbf" + WALL.replace("\n", "\r\n\r\n").encode(),
                                   WALL.encode("utf-16"), WALL.rstrip().encode()])
def test_a_level_as_people_save_it_is_the_same_level(site, saved):
    assert upload(site, saved)["level"] == upload(site, WALL)["level"]


def test_a_level_may_be_in_an_engines_axes(site):
    unreal = "v 100 200 300\nv 0 0 0\nv 0 100 0\nf 1 2 3\n"
    upload(site, unreal, "?axes=unreal")
    assert request(site, LEVEL).data.decode() == "v 2 3 -1\nv 0 0 0\nv 1 0 0\nf 1 3 2\n"
    assert request(site, LEVEL + "?axes=unreal").data.decode() == unreal


def test_a_large_level_comes_back_whole(site):
    count = 60000
    vertices = "".join(f"v {n} {n % 2} 0.25\n" for n in range(count))
    text = vertices + "".join(f"f {n + 1} {n + 2} {n + 3}\n" for n in range(count - 2))
    upload(site, text)
    assert request(site, LEVEL).data.decode() == text


@pytest.mark.parametrize("body, query, cause", [
    ("", "", "no triangles"), (WALL + "f 1 2 9\n", "", "line 5"), ("glTF\2", "", "camsync level"),
    ('{"asset":{}}', "", "camsync level"), (WALL, "?axis=unreal", "axes, room")])
def test_a_bad_level_is_refused_with_its_cause(site, body, query, cause):
    assert cause in upload(site, body, query, status=400)["error"]
    assert read_room(site)["rev"] == 0 and not list(site.data.glob("*.cammesh"))


def test_an_upload_that_is_too_large_or_one_too_many_is_refused_before_it_is_sent(site):
    with begin_upload(site, (256 << 20) + 1) as link:
        assert link.recv(12) == b"HTTP/1.1 413"
    with begin_upload(site, 100) as first, begin_upload(site, 100) as second:
        assert first.recv(12) == second.recv(12) == b"HTTP/1.1 100"
        assert "being uploaded" in upload(site, WALL, status=503)["error"]
    wait_for(lambda: request(site, LEVEL, "POST", WALL).status == 200, "a free place")


def test_only_the_right_token_stores_or_reads_a_level(start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    site = start_daemon(*HTTP, "--key", key)
    upload(site, WALL, status=401)
    upload(site, WALL, status=403, token=make_token(key, "viewer"))
    upload(site, WALL, status=403, token=make_token(key, "director", room="other"))
    upload(site, WALL, token=make_token(key, "operator"))
    assert request(site, LEVEL, token=make_token(key, "viewer")).status == 403
    assert request(site, LEVEL, token=make_token(key, "operator")).status == 200


def test_the_daemon_stops_cleanly_in_the_midst_of_an_upload_and_a_download(site):
    text = WALL.encode() + b"f 1 2 3\n" * 1000000
    upload(site, text)
    with begin_upload(site, len(text)) as up, socket.create_connection(http_address(site)) as down:
        down.sendall(f"GET {LEVEL} HTTP/1.1\r\n\r\n".encode())
        up.sendall(text)
        assert down.recv(12) == b"HTTP/1.1 200"
        assert site.stop() == 0, site.diagnostics()


def test_a_daemon_that_cannot_write_is_alive_but_not_ready(site):
    post(site, {"mark": "first"}, room="secret")
    assert as_json(request(site, "/readyz")) == {"status": "ready"}
    unlimited = resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (1, unlimited[1]))
    post(site, {"mark": "second"}, room="secret", status=507)
    refusal = as_json(request(site, "/readyz"), 503)
    assert refusal["code"] == "storage" and "secret" not in refusal["error"]
    assert as_json(request(site, "/healthz")) == {"status": "not ready"}
    resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, unlimited)
    post(site, {"mark": "third"}, room="secret")
    assert request(site, "/readyz").status == 200
