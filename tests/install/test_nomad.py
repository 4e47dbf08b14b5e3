"""server/deploy/camsync.nomad.hcl, on a real Nomad agent in namespaces of its own."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from audience import Watcher
from keys import make_key, make_token
from programs import BUILD, ENV, ROOT, camsync, json_lines, wait_for

pytestmark = pytest.mark.slow

# Only loopback; all processes end with the test; and Nomad, not being root, makes no cgroups.
ISOLATE = ["unshare", "--map-user=1000", "--map-group=1000", "--keep-caps", "--net", "--pid",
           "--fork", "--kill-child", "--mount-proc"]
# It looks for no cloud, Consul, Vault, container engine or update.
AGENT = """
disable_update_check = true
log_level = "warn"
consul {
  auto_advertise = false
  server_auto_join = false
  client_auto_join = false
}
client {
  cpu_total_compute = 2000
  options = {
    "fingerprint.allowlist" = "arch,cpu,host,memory,network,nomad,signal,storage"
    "driver.allowlist" = "raw_exec"
  }
}
"""
# Stands for a game server: it makes a token, and prints what happens in its room.
GAME = """#!/bin/sh
exec "$1" watch --token "$("$1" token --key "$CAMSYNC_KEY_FILE" --room "$CAMSYNC_ROOM" \\
    --role viewer)"
"""
ROOMS = "match-1", "match-2"


@pytest.fixture
def nomad_program():
    if subprocess.run([*ISOLATE, "true"], capture_output=True).returncode:
        pytest.skip("this machine does not allow user and network namespaces")
    prefix = BUILD / "nomad"
    if found := shutil.which("nomad") or shutil.which("nomad", path=prefix / "bin"):
        return found
    if not shutil.which("micromamba"):
        pytest.skip("there is no nomad, and no micromamba to install it from conda-forge")
    subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "nomad"],
                   check=True)
    return prefix / "bin/nomad"


def test_nomad_restarts_a_killed_daemon_and_its_viewers_lose_nothing(nomad_program, tmp_path):
    env = {"PATH": ENV["PATH"] + ":/usr/sbin", "HOME": tmp_path, "TMPDIR": tmp_path,
           "CAMSYNC_BUILD": BUILD, "PYTHONPATH": ROOT / "tests/support"}
    subprocess.run([*ISOLATE, sys.executable, __file__, nomad_program], cwd=tmp_path, env=env,
                   check=True, timeout=240)


def nomad(*arguments, check=True):
    done = subprocess.run([sys.argv[1], *map(str, arguments)], capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout


def start_agent():
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    Path("agent.hcl").write_text(AGENT)
    subprocess.Popen([sys.argv[1], "agent", "-dev", "-config", "agent.hcl"])
    wait_for(lambda: "ready" in nomad("node", "status", check=False), "the agent", 60)


def start_job(key):
    game = Path("game").resolve()
    game.write_text(GAME)
    game.chmod(0o755)
    nomad("var", "put", "nomad/jobs/camsync", f"key=@{key}")
    nomad("job", "run", "-var", f"camsyncd={BUILD}/bin/camsyncd", "-var",
          "game=" + json.dumps([str(game), f"{BUILD}/bin/camsync"]),
          ROOT / "server/deploy/camsync.nomad.hcl")
    return {each["Tags"][0]: SimpleNamespace(address=f"{each['Address']}:{each['Port']}",
                                             allocation=each["AllocID"])
            for each in json.loads(nomad("service", "info", "-json", "camsync"))}


def pid_of(daemon):
    for process in Path("/proc").glob("[0-9]*"):
        if os.path.realpath(process / "exe") == str((BUILD / "bin/camsyncd").resolve()) and \
                f"CAMSYNCD_LISTEN={daemon.address}\0" in (process / "environ").read_text():
            return int(process.name)
    raise AssertionError(f"no daemon is at {daemon.address}")


def restarts(daemon):
    tasks = json.loads(nomad("alloc", "status", "-json", daemon.allocation))["TaskStates"]
    return tasks["camsyncd"]["Restarts"], tasks["game"]["Restarts"]


def in_the_namespace():
    start_agent()
    key = make_key(Path("key"))
    daemons = start_job(key)
    assert sorted(daemons) == list(ROOMS) and len({d.address for d in daemons.values()}) == 2
    access = {room: ("--room", room, "--token", make_token(key, "director", room=room))
              for room in ROOMS}

    def change(room, *arguments):
        camsync(*arguments, "--server", daemons[room].address, *access[room])

    def game_saw(room):
        return json_lines(nomad("alloc", "logs", daemons[room].allocation, "game"))

    victim, bystander = (daemons[room] for room in ROOMS)
    for room in ROOMS:
        change(room, "set", "main", "fov=30")
    with closing(Watcher(victim, *access["match-1"])) as watcher:
        watcher.until(camera="main")
        change("match-1", "mark", "before")
        os.kill(pid_of(victim), signal.SIGKILL)
        change("match-2", "mark", "undisturbed")
        wait_for(lambda: restarts(victim) == (1, 0), "Nomad to restart the daemon")
        change("match-1", "mark", "after")
        watcher.until(mark="after")
        assert [(cue["rev"], cue["mark"]) for cue in watcher.changes()] == [(2, "before"),
                                                                            (3, "after")]
    wait_for(lambda: game_saw("match-1")[-1]["rev"] == 3, "the game to be back")
    assert [cue["rev"] for cue in game_saw("match-1")] == [1, 2, 3]
    assert [cue["rev"] for cue in game_saw("match-2")] == [1, 2]
    assert restarts(bystander) == (0, 0)


if __name__ == "__main__":
    in_the_namespace()
