"""/metrics, as Prometheus's own checker reads it."""

import shutil
import subprocess

import pytest

from programs import BUILD
from web import HTTP, post, request

pytestmark = pytest.mark.slow


@pytest.fixture
def promtool(tmp_path):
    """Unpacked from Debian's package, because installing that would start a Prometheus server."""
    unpacked = BUILD / "prometheus"
    if found := shutil.which("promtool") or shutil.which("promtool", path=unpacked / "usr/bin"):
        return found
    download = ["apt-get", "-qq", "download", "prometheus"]
    if subprocess.run(download, cwd=tmp_path).returncode:
        subprocess.run(["apt-get", "-qq", "update"], check=True)
        subprocess.run(download, cwd=tmp_path, check=True)
    subprocess.run(["dpkg-deb", "-x", *tmp_path.glob("*.deb"), unpacked], check=True)
    return unpacked / "usr/bin/promtool"


def test_promtool_accepts_the_metrics(start_daemon, promtool):
    daemon = start_daemon(*HTTP)
    post(daemon, {"mark": "now"})
    page = request(daemon, "/metrics")
    assert page.headers["content-type"].startswith("text/plain; version=0.0.4")
    done = subprocess.run([promtool, "check", "metrics"], input=page.data, capture_output=True)
    assert b"camsync_changes_total 1\n" in page.data
    assert (done.returncode, done.stdout + done.stderr) == (0, b"")
