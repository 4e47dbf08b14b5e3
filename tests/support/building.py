"""Builds outside the checkout."""

import subprocess

from programs import ENV


def run(*command, env=None, **options):
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, timeout=900, env={**ENV, **(env or {})}, **options)
    assert done.returncode == 0, done.stdout[-4000:]
    return done.stdout


def build(source, folder, *options, targets=("all",), env=None):
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *options, env=env)
    run("cmake", "--build", folder, "--target", *targets, env=env)
    return folder
