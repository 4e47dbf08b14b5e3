"""./run hands each command its own arguments."""

import shutil
import subprocess

import pytest

from programs import ROOT


@pytest.mark.parametrize("arguments", [[], ["a b", "--c"]])
def test_a_command_gets_only_the_arguments_after_its_name(tmp_path, arguments):
    (tmp_path / "tools/run").mkdir(parents=True)
    for name in ("run", "tools/setup.sh"):
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "tools/run/echo.sh").write_text('for each in "$@"; do echo "$each"; done\n')
    done = subprocess.run(["bash", tmp_path / "run", "echo", *arguments], capture_output=True,
                          text=True, check=True)
    assert done.stdout.splitlines() == arguments
