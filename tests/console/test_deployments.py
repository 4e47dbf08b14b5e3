"""The console in Firefox, behind a real TLS proxy, and on an edge."""

import contextlib
import re
import shutil
import socket
import subprocess

import pytest
from selenium.webdriver import Keys

from audience import Site, wait_until_level
from console import FOV_BOX, camera, cues, until, wait_notice
from firefox import Firefox
from programs import ROOT, json_lines
from web import http_address, post

pytestmark = pytest.mark.slow

NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log {folder}/nginx.log;
events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {folder}/cert.pem; ssl_certificate_key {folder}/cert.key;
        {location}
    }}
}}"""


@pytest.fixture
def firefox(tmp_path, start_daemon):
    browser = Firefox(tmp_path / "profile")
    try:
        browser.connect()
        yield browser
    finally:
        browser.close()


def test_a_show_runs_in_firefox(firefox, daemon):
    daemon.run("set", "main")
    daemon.run("set", "side", "target=1")
    firefox.open("http://%s:%d/" % http_address(daemon))
    firefox.wait_text("#state, .tile .name", "Connected", "main", "side")
    firefox.drag(FOV_BOX)
    firefox.press("35")
    firefox.wait_text(FOV_BOX, "35")
    firefox.press(Keys.ENTER)
    until(lambda: camera(daemon)["fov"] == 35, "the typing")
    firefox.drag("#param-yaw", 25)
    until(lambda: camera(daemon)["yaw"] > 45, "the slider")
    firefox.press("zz", holding=Keys.CONTROL)
    until(lambda: (camera(daemon)["fov"], camera(daemon)["yaw"]) == (60, 0), "both undos")
    firefox.press("2")
    firefox.wait_text("#program .name", "side")
    firefox.press("m")
    until(lambda: "mark" in cues(daemon)[-1], "the mark")
    firefox.press("k")
    firefox.wait_text("#program .lamp", "Replay")
    assert firefox.errors == []


@contextlib.contextmanager
def tls_proxy(daemon, folder):
    """An nginx with the manual's own `location` block. Gives its port."""
    manual = (ROOT / "docs/console.md").read_text()
    location = re.search(r"^    location .*?^    }", manual, re.M | re.S)[0]
    location = location.replace("127.0.0.1:7471", "%s:%d" % http_address(daemon))
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1",
                    "-subj", "/CN=localhost", "-keyout", folder / "cert.key",
                    "-out", folder / "cert.pem"], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX.format(folder=folder, port=port, location=location))
    command = [shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr",
               "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            until((folder / "nginx.pid").exists, "nginx")
            yield port
        finally:
            nginx.terminate()


def test_the_page_works_under_a_path_behind_a_tls_proxy(page, keyed, tmp_path):
    token = keyed.token("director")
    for name in ("main", "side"):
        post(keyed, {"camera": name, "set": {}}, token=token)
    with tls_proxy(keyed, tmp_path) as port:
        page.open(keyed, site=f"https://127.0.0.1:{port}/cameras/", token=token)
        page.wait_text(".tile .name", "main", "side")
        page.press("2")
        page.wait_text("#program .name", "side")
        page.tab("files")
        page.click("#download")
        assert json_lines(page.downloaded("*.jsonl").read_text())[-1]["take"] == "side"
        assert page.errors() == []
        page.leave()


def test_on_an_edge_the_page_follows_the_origin_and_says_why_it_cannot_cut(page, tmp_path):
    with Site(tmp_path, "-js") as site:
        origin = site.origin()
        for name in ("main", "side"):
            origin.run("set", name)
        wait_until_level(origin)
        page.open(site.edge())
        page.wait_text("#program .name, .tile .name", "main", "main", "side")
        origin.run("take", "side")
        page.wait_text("#program .name", "side")
        page.press("1")
        wait_notice(page, "edge")
        page.press("k")
        page.wait_text("#program :is(.lamp, .name)", "Replay", "side")
        assert origin.get()["program"] == "side" and page.errors() == []
        page.leave()
