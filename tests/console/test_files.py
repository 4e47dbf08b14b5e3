"""Clips, tracks, set-ups and cue sheets."""

import subprocess

import pytest

from console import cues, open_on, until, wait_notice, write_clip, write_track
from programs import BUILD, ENV, camsync, json_lines
from web import post

pytestmark = pytest.mark.slow


def test_a_bad_file_dropped_on_the_page_is_refused_with_its_line(page, daemon):
    open_on(page, daemon, "main")
    page.run("""const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([given[0]], 'a.jsonl'));
                document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))
             """, '{"t":0,"player":1,"head":[0,1,0]}\n\n{"t":1,"hed":[]}')
    page.wait_text("#notices p", 'a.jsonl: line 3: unknown key "hed"; did you mean "head"?')
    assert "Stand-in performers" in page.texts("#performers")[0]


@pytest.mark.parametrize("name, write", [("play.jsonl", write_track), ("walk.txt", write_clip)])
def test_a_utf16_file_plays_as_its_utf8_twin_does(page, daemon, tmp_path, name, write):
    def load(path):
        page.find("#file").send_keys(str(path))
        until(lambda: path.name in page.texts("#performers")[0], path.name)
        return page.run("""await show.history.catchUp(show.status);
                           show.cast.seek(show.history.replay(), 1);
                           return show.cast.players.map((player) => player.bones)""")

    open_on(page, daemon, "main")
    write(tmp_path / name)
    text = (tmp_path / name).read_text(encoding="utf-8-sig")
    wanted = load(tmp_path / name)
    assert wanted
    for encoding in ("utf-16-le", "utf-16-be"):
        for mark in ("\ufeff", ""):
            path = tmp_path / f"{encoding}-{len(mark)}-{name}"
            path.write_bytes((mark + text).encode(encoding))
            assert load(path) == wanted


def test_a_clip_plays_a_member_of_the_selected_group_and_not_the_ball(page, daemon, tmp_path):
    for player, name in enumerate(["Ball", "Ada", "Grace"], 1):
        post(daemon, {"roster": player, "name": name})
    daemon.run("set", "main", "target=1", "group=1,3")
    open_on(page, daemon, "main")
    write_clip(tmp_path / "walk.bvh")
    page.find("#file").send_keys(str(tmp_path / "walk.bvh"))
    page.wait_text("#notices .news", "walk.bvh now plays Grace, on this page only")


def test_a_clip_loads_with_the_command_lines_warnings_and_says_if_nobody_follows_it(
        page, daemon, tmp_path):
    clip = tmp_path / "short.bvh"
    view = write_clip(clip)
    clip.write_text(clip.read_text()[:-12])
    open_on(page, daemon, "main")
    warnings = camsync("solve", daemon.data / "default.camlog", "--to", 0, *view).stderr
    page.give_file(clip)
    wait_notice(page, "short.bvh is loaded as Player 1, whom no camera follows")
    causes = [line.split("short.bvh")[1] for line in warnings.splitlines() if ".bvh" in line]
    assert len(causes) == 3 and all(cause in page.notices()[-1] for cause in causes)


def set_up_a_show(daemon, room):
    for cue in [{"roster": 1, "name": "Ada"}, {"roster": 2, "name": "Grace"},
                {"rail": "track", "points": [[0, 1, 0], [4, 1, 0], [6, 2, 3]], "loop": True},
                {"camera": "close", "set": {"target": 1, "fov": 30.5, "fallback": 77}},
                {"camera": "pair", "set": {"group": [2, 1], "weights": [2, 1], "mode": "rail",
                                           "rail": "track", "anchor": [1, 2, 3]}},
                {"take": "pair"}]:
        post(daemon, cue, room=room)


def test_a_set_up_saved_by_the_page_is_the_command_lines(page, daemon):
    set_up_a_show(daemon, "default")
    page.open(daemon)
    page.tab("files")
    page.click("#save-setup")
    saved = page.downloaded("default-setup.jsonl").read_text()
    assert json_lines(saved) == json_lines(daemon.run("save").stdout)


def test_a_set_up_loads_by_name_as_the_command_line_loads_it_and_can_be_undone(
        page, daemon, tmp_path):
    set_up_a_show(daemon, "last night")
    setup = tmp_path / "show.jsonl"
    setup.write_text("\ufeff" + daemon.run("save", "--room", "last night").stdout, newline="\r\n")
    for room in ("default", "twin"):
        post(daemon, {"roster": 9, "name": "Ada"}, room=room)
        post(daemon, {"camera": "close", "set": {"yaw": 50}}, room=room)
    before = daemon.get()["cameras"]
    subprocess.run([BUILD / "bin/camsync", "load", setup, "--room", "twin", "--server",
                    daemon.address], env=ENV, check=False)
    page.open(daemon)
    page.wait_text(".tile .name", "close")
    page.give_file(setup)
    wait_notice(page, "show.jsonl is set up; ")
    assert "Grace" in page.notices()[-1]
    room, twin = daemon.get(), daemon.get("--room", "twin")
    assert room["cameras"]["close"]["target"] == 9
    assert all(room[part] == twin[part] for part in ("cameras", "rails", "program"))
    page.click("#undo")
    until(lambda: daemon.get()["cameras"] == before, "the undo")


def test_a_cue_sheet_plays_from_now_and_a_bad_one_changes_nothing(page, daemon, tmp_path):
    open_on(page, daemon, "main")
    (tmp_path / "bad.jsonl").write_text(
        '{"t":0,"take":"main"}\n{"t":1,"camera":"a","set":{"fov":0}}')
    page.give_file(tmp_path / "bad.jsonl")
    page.fill_in()
    wait_notice(page, "bad.jsonl: line 2")
    (tmp_path / "act.jsonl").write_text(
        '{"t":0,"camera":"wide","set":{"fov":80}}\n{"t":1,"take":"wide"}\n{"t":500,"take":"main"}')
    page.give_file(tmp_path / "act.jsonl")
    page.fill_in()
    page.wait_text("#program .name, #schedule span", "wide", "Cut to main")
    made, first, second = cues(daemon)[1:]
    assert made["camera"] == "wide" and second["t"] - first["t"] == pytest.approx(499, abs=0.01)
