"""Talks to a daemon that was started with HTTP."""

import http.client
import json
from urllib.parse import quote

HTTP = ("--http", "127.0.0.1:0")


def http_address(daemon):
    host, port = daemon.ready[0].removeprefix("console on http://").rstrip("/").split(":")
    return host, int(port)


def request(daemon, path, method="GET", body=None, token=None, headers=None):
    """Returns the response, with its body read into `data`."""
    headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
    connection = http.client.HTTPConnection(*http_address(daemon), timeout=30)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    response.data = response.read()
    connection.close()
    return response


def as_json(response, status=200):
    assert response.status == status, response.data
    assert response.headers["content-type"] == "application/json"
    return json.loads(response.data)


def room_path(room):
    return "/api/rooms/" + quote(room, safe="")


def read_room(daemon, room="default", status=200, **options):
    return as_json(request(daemon, room_path(room), **options), status)


def post(daemon, cue, room="default", status=200, headers=None, **options):
    body = cue if isinstance(cue, bytes) else json.dumps(cue)
    headers = {"Content-Type": "application/json", **(headers or {})}
    return as_json(request(daemon, room_path(room) + "/cues", "POST", body, headers=headers,
                           **options), status)


def metrics(daemon):
    lines = request(daemon, "/metrics").data.decode().splitlines()
    return {line.split()[0]: float(line.split()[1]) for line in lines if line[0] != "#"}
