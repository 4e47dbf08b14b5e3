"""Today's command rehearses a show on release 1's daemon, which has fewer parameters."""

import programs
from cues import cue, write_lines
from released import build_release1


def test_a_crane_is_replayed_copied_and_loaded_on_an_old_daemon(start_daemon, monkeypatch,
                                                                tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(programs, "BUILD", build_release1())
        daemon = start_daemon()
    sheet = write_lines(tmp_path / "cues", cue(0, crane_period=6))
    for start in 0, 1, 0:
        assert "too old" in daemon.run("replay", sheet, "--from", start).stderr
    daemon.run("copy", "main", "spare")
    daemon.run("load", "-", input=daemon.run("save").stdout)
    assert [camera["crane_period"] for camera in daemon.get()["cameras"].values()] == [6, 6]
