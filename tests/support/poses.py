"""Compares the pose that a binding printed with that of `camsync solve`."""

import math

import pytest


def assert_same(fields, expected):
    """`fields` are a binding's time, position, rotation and FOV; `expected` is from `solve`."""
    time, *position, x, y, z, w, fov = map(float, fields)
    assert (time, fov) == pytest.approx((expected["t"], expected["fov"]), abs=1e-4)
    assert math.dist(position, expected["position"]) < 1e-5
    assert min(math.dist([sign * v for v in (x, y, z, w)], expected["rotation"])
               for sign in (1, -1)) < 1e-5
