"""A show in every mode keeps its poses. tests/support/pinned.py says how to renew them."""

import pytest

import pinned


@pytest.fixture(scope="module")
def through_the_api():
    return pinned.from_api()


@pytest.fixture(scope="module")
def track(tmp_path_factory):
    return pinned.write_track(tmp_path_factory.mktemp("pinned"))


@pytest.mark.parametrize("camera", pinned.CAMERAS)
def test_untimed_samples_give_the_pinned_poses(through_the_api, camera):
    assert not pinned.differences(through_the_api[camera], pinned.reference("api")[camera])


@pytest.mark.parametrize("camera", pinned.CAMERAS)
def test_solve_gives_the_pinned_poses(track, camera):
    assert not pinned.differences(pinned.from_solve(camera, track),
                                  pinned.reference("solve")[camera])
