"""Tokens, roles and the rotation of keys, with the real programs."""

import signal

import pytest

from keys import make_key, make_token
from programs import camsync, json_lines, wait_for
from running import camsyncd, watching


@pytest.fixture
def key(tmp_path):
    return make_key(tmp_path / "key")


@pytest.fixture
def daemon(start_daemon, key):
    started = start_daemon("--key", key, "--log-level", "debug")
    started.run("set", "secret", "yaw=1", "--token", make_token(key, "director"))
    return started


def reload(daemon, outcome):
    before = daemon.diagnostics().count(outcome)
    daemon.process.send_signal(signal.SIGHUP)
    wait_for(lambda: daemon.diagnostics().count(outcome) > before, outcome)


def test_each_role_may_do_its_own_work_and_no_more(daemon, key):
    work = {"viewer": [["get"]], "operator": [["set", "wide", "fov=90"]],
            "director": [["take", "secret"], ["remove", "wide"], ["rail", "r", "0,0,0", "1,0,0"],
                         ["reset"]]}
    for rank, role in enumerate(work):
        token = make_token(key, role)
        for needed, commands in enumerate(work.values()):
            for command in commands:
                done = daemon.run(*command, "--token", token, status=int(rank < needed))
                assert rank >= needed or role in done.stderr


def test_a_bad_token_is_refused_with_its_reason_and_learns_nothing(daemon, key, tmp_path):
    good = make_token(key, "director")
    altered = good[:40] + ("A" if good[40] != "A" else "B") + good[41:]
    tokens = {"expired": make_token(key, "director", "--ttl", 0.001), "altered": altered,
              "elsewhere": make_token(key, "director", room="elsewhere"),
              "key": make_token(make_key(tmp_path / "foreign"), "director")}
    for cause, token in tokens.items():
        done = daemon.run("get", "--token", token, status=1)
        assert cause in done.stderr and "secret" not in done.stdout + done.stderr
    assert "needs a token" in daemon.run("get", status=1).stderr
    for secret in (key.read_text().strip(), *tokens.values()):
        assert secret[-16:] not in daemon.diagnostics() and secret[8:24] not in daemon.diagnostics()


def test_keys_rotate_without_dropping_anyone(daemon, key, tmp_path):
    old, fresh = make_token(key, "director"), make_key(tmp_path / "fresh")
    new = make_token(fresh, "director")
    with watching(daemon, "--token", old) as next_cue:
        key.write_text("\ufeff# newest first\r\n" + fresh.read_text() + "\r\n" + key.read_text())
        reload(daemon, "reloaded 2 keys")
        assert daemon.get("--token", old)["rev"] == daemon.get("--token", new)["rev"] == 1
        key.write_text(fresh.read_text())
        reload(daemon, "reloaded 1 key")
        daemon.run("get", "--token", old, status=1)
        daemon.run("mark", "rotated", "--token", new)
        assert next_cue()["mark"] == "rotated"


def test_a_bad_key_file_keeps_the_old_keys_and_is_not_quoted(daemon, key):
    token, text = make_token(key, "viewer"), key.read_text().strip()
    for spoil in (lambda: key.write_text(text[:-1]), lambda: key.write_text(""), key.unlink):
        spoil()
        reload(daemon, "keeping the old keys")
        assert daemon.get("--token", token)["rev"] == 1
        daemon.run("get", status=1)
    assert text[-20:-1] not in daemon.diagnostics()


def test_a_key_given_in_place_of_its_file_is_not_echoed(key, tmp_path):
    text = key.read_text().strip()
    done = camsyncd("--listen", "127.0.0.1:0", env={"CAMSYNCD_KEY": text}, status=2, cwd=tmp_path)
    assert "path of a file" in done.stderr and text[-20:] not in done.stderr
    done = camsync("token", "--key", text, "--role", "viewer", status=2)
    assert "path of a file" in done.stderr and text[-20:] not in done.stderr


def test_a_misplaced_key_or_token_is_not_echoed(key, tmp_path):
    for secret in key.read_text().strip(), make_token(key, "viewer"):
        for done in (camsyncd("--listen", "127.0.0.1:0", secret, status=2, cwd=tmp_path),
                     camsync("token", secret, status=2), camsync(secret, status=2)):
            assert done.stderr and secret[12:28] not in done.stderr


def test_a_token_for_all_rooms_lists_them_even_at_the_limit(start_daemon, key):
    daemon = start_daemon("--key", key, "--max-rooms", 1)
    make = ("token", "--key", key, "--role", "director", "--all-rooms")
    token = camsync(*make, env={"CAMSYNC_ROOM": "ignored"}).stdout.strip()
    daemon.run("set", "main", "yaw=1", "--room", "a", "--token", token)
    with watching(daemon, "--room", "a", "--token", token):
        listed = json_lines(daemon.run("rooms", "--token", token).stdout)
        assert [room["room"] for room in listed] == ["a"]
        assert "limit" in daemon.run("get", "--room", "b", "--token", token, status=1).stderr
    assert "not both" in camsync(*make, "--room", "a", status=2).stderr


@pytest.mark.parametrize("mark", ["\ufeff", ""])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_key_file_may_be_utf_16(start_daemon, key, mark, encoding):
    key.write_bytes(f"{mark}# \u010a 語\r\n{key.read_text()}".encode(encoding))
    assert start_daemon("--key", key).get("--token", make_token(key, "viewer"))["rev"] == 0
