"""The Unity package's files. Unity itself cannot be run."""

import json
import re
import subprocess
import sys

import pytest

from programs import ROOT

LIBRARIES = {"linux-x86_64/libcamsync.so": "Linux64", "windows-x86_64/camsync.dll": "Win64"}


@pytest.fixture
def package(tmp_path):
    for library in LIBRARIES:
        (tmp_path / library).parent.mkdir()
        (tmp_path / library).write_text(library)
    subprocess.run([sys.executable, ROOT / "tools/unity_package.py", tmp_path, "1.2.3"], check=True)
    return tmp_path / "unity"


def test_each_library_is_a_plugin_for_its_own_platform(package):
    assert json.loads((package / "package.json").read_text())["version"] == "1.2.3"
    for library, player in LIBRARIES.items():
        assert (package / "Plugins" / library).read_text() == library
        meta = (package / f"Plugins/{library}.meta").read_text()
        assert re.findall(r"Standalone: (\w+)", meta) == [player]


def test_every_file_has_a_guid_of_its_own(package):
    assets = [path for path in package.rglob("*") if path.suffix != ".meta"]
    guids = {re.search(r"guid: ([0-9a-f]{32})$", path.with_name(path.name + ".meta").read_text(),
                       re.M)[1] for path in assets}
    assert len(guids) == len(assets) and package / "Runtime/Unity/CamsyncCamera.cs" in assets


def test_the_assembly_does_not_have_the_plugins_file_name(package):
    [assembly] = package.rglob("*.asmdef")
    assert json.loads(assembly.read_text())["name"].lower() != "camsync"
