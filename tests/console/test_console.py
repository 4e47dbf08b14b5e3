"""The console, in headless Chromium against a real daemon."""

import fcntl
import json
import math
import subprocess
import time

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select

from browser import PATIENCE, Browser
from keys import make_key, make_token
from programs import BUILD, ENV, camsync, json_lines, wait_for
from web import HTTP, http_address, post, request

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(*HTTP)


@pytest.fixture
def page(chromium, start_daemon):
    """Fails the test on any error in the browser's console. It is left before the daemons stop."""
    with open(BUILD / "browser.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # drawing in software takes every core
        yield chromium
        errors = chromium.errors()
        chromium.driver.get("about:blank")
    assert errors == []


def until(condition, what):
    return wait_for(condition, what, PATIENCE)


def camera(daemon, name="main"):
    return daemon.get()["cameras"][name]


def open_on(page, daemon, *cameras, **options):
    for name in cameras:
        daemon.run("set", name)
    page.open(daemon, **options)
    page.wait_text(".tile .name", *cameras)


def answer(page, text):
    page.find("#question input").send_keys(text, Keys.ENTER)


def test_a_slider_moves_the_camera_of_a_native_viewer(page, daemon):
    daemon.run("set", "main", "pitch=0", "distance=4")
    open_on(page, daemon, "main")
    command = [BUILD / "bin/camsync", "follow", "--server", daemon.address, "--fps", "10",
               "--for", "120"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENV) as viewer:
        poses = (json.loads(line)["position"] for line in viewer.stdout)
        assert math.dist(next(poses), [0, 0, 4]) < 1e-4
        page.actions().click_and_hold(page.find("#param-yaw")).move_by_offset(20, 0).perform()
        page.wait_text("#program .flag", "Held by you")
        assert "held by console" in daemon.run("set", "main", "fov=30", status=1).stderr
        page.actions().release().perform()
        yaw = math.radians(float(page.texts("#param-yaw")[0]))
        assert yaw > 0.5
        wanted = [-4 * math.sin(yaw), 0, 4 * math.cos(yaw)]
        assert any(math.dist(position, wanted) < 1e-4 for position in poses)
        viewer.terminate()
    page.wait_text("#program .flag")


def test_a_change_from_the_command_line_appears_in_the_page(page, daemon):
    open_on(page, daemon, "main")
    daemon.run("set", "main", "fov=33.5", "bone=chest")
    daemon.run("set", "wide", "target=18446744073709551615")
    daemon.run("take", "wide")
    page.wait_text("[data-param=fov] .amount input", "33.5")
    page.wait_text("#param-bone", "chest")
    page.wait_text(".tile.air .name", "wide")
    page.wait_text("#program .detail", "Player 18446744073709551615 · body")
    names = page.run("return [...document.querySelectorAll('.row')].map((r) => r.dataset.param)")
    assert sorted(names) == sorted(camera(daemon))


def test_a_second_tab_opened_in_mid_blend_shows_the_same_pose(page, daemon):
    """The camera backs away in a straight line, so two poses give every pose between them."""
    def sample():
        return page.run("return show.shown.solve(null, 16 / 9)")

    open_on(page, daemon, "main")
    first = page.driver.current_window_handle
    daemon.run("set", "main", "distance=602.5", "--blend", 600, "--ease", "linear")
    until(lambda: sample()["position"][2] > 3, "the blend")
    before = sample()
    page.driver.switch_to.new_window("tab")
    page.open(daemon)
    page.wait_text("#program .name", "main")
    earliest = daemon.get()["time"]
    second = sample()
    assert earliest - 5 < second["time"] < daemon.get()["time"]
    assert page.errors() == []
    page.driver.close()
    page.driver.switch_to.window(first)
    until(lambda: sample()["time"] > second["time"], "the first tab")
    after = sample()
    share = (second["time"] - before["time"]) / (after["time"] - before["time"])
    between = [a + share * (b - a) for a, b in zip(before["position"], after["position"])]
    assert 0 < share < 1 and math.dist(before["position"], second["position"]) > 0.05
    assert math.dist(between, second["position"]) < 1e-4
    assert second["rotation"] == pytest.approx(after["rotation"])


def write_track(path):
    """Two players who weave about for longer than the test looks, saved as an editor might."""
    lines = [json.dumps({"t": step / 10, "Player": player, "facing": 40 * step * player % 360 / 7,
                         "head": [3 * math.sin(step / 9 + player), 1.6, player * step / 20]})
             for step in range(100) for player in (1, 2)]
    path.write_text("\ufeff# a rehearsal\r\n\r\n" + "\r\n".join(lines), newline="")
    return ["--track", path]


def write_clip(path):
    path.write_text(
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
        "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
        "JOINT Head\n{\nOFFSET 0 70 5\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "End Site\n{\nOFFSET 0 10 0\n}\n}\n}\nMOTION\nFrames: 100\nFrame Time: 0.1\n"
        + "".join(f"{9 * k} 95 {80 * math.sin(k / 7)} 0 5 {6 * k} 0 0 0\n" for k in range(100)))
    return ["--player", f"1={path}"]


SHOTS = [
    {"rail": "track", "points": [[4, 1, 0], [5, 2, 4], [0, 3, 9]]},
    {"camera": "body", "set": {"target": 1, "yaw": 30, "look_ahead": 0.2, "shake": 1}},
    {"camera": "chase", "set": {"target": 1, "mode": "chase", "crane_period": 3, "avoid": 0.3}},
    {"camera": "rail", "set": {"target": 1, "mode": "rail", "rail": "track", "rail_speed": 1,
                               "fit": "zoom"}},
    {"camera": "group", "set": {"group": [1, 2], "fit": "move", "spin": 20}},
    {"t": 1, "camera": "body", "set": {"yaw": 170, "distance": 5}, "blend": 1.5},
    {"t": 2, "take": "chase", "blend": 1},
    {"t": 3.5, "take": "rail", "blend": 1},
    {"t": 5, "take": "group", "blend": 1}]


@pytest.mark.parametrize("name, write", [("play.jsonl", write_track), ("walk.bvh", write_clip)])
def test_wasm_poses_are_within_a_tenth_of_a_millimetre_of_native_ones(page, daemon, tmp_path, name,
                                                                      write):
    for cue in SHOTS:
        post(daemon, cue)
    log = tmp_path / "room.camlog"
    log.write_bytes(request(daemon, "/api/rooms/default/log").data)
    view = write(tmp_path / name)
    native = json_lines(camsync("solve", log, "--to", 7, *view).stdout)
    page.open(daemon)
    page.wait_text(".tile .name", "body", "chase", "rail", "group")
    page.find("#file").send_keys(str(tmp_path / name))
    until(lambda: name in page.texts("#performers")[0], "the file")
    poses = page.run("""
        await show.history.catchUp(show.status);
        const replay = show.history.replay();
        show.cast.ids = show.cast.ids.filter((id) => id <= given[1]);
        return given[0].map((time, frame) => {
            show.cast.perform(replay, time, false);
            replay.update(frame ? 1 / 60 : 0);
            return replay.solve(null, 16 / 9);
        })""", [frame / 60 for frame in range(len(native))], 2 if write is write_track else 1)
    pairs = [pair for pair in zip(native, poses) if pair[0]["t"] > 0]
    worst = max(math.dist(a[key], b[key]) for a, b in pairs for key in ("position", "forward"))
    print(f"worst difference {worst * 1000:.4f} mm in {len(pairs)} frames")
    assert len(pairs) == 420 and math.dist(poses[30]["position"], poses[-1]["position"]) > 1
    assert worst < 1e-4
    assert max(abs(a["fov"] - b["fov"]) for a, b in pairs) < 1e-4


def test_markup_in_a_name_is_only_text(page, daemon):
    for cue in [{"roster": 1, "name": MARKUP}, {"rail": MARKUP, "points": [[0, 1, 0], [4, 1, 0]]},
                {"camera": MARKUP, "set": {"target": 1, "rail": MARKUP}}, {"mark": MARKUP}]:
        post(daemon, cue, room=MARKUP)
    page.open(daemon, room=MARKUP, name=MARKUP)
    page.wait_text("#room, #program .name, .tile .name, #inspected", *[MARKUP] * 4)
    page.press("w")
    page.wait_text("#people td", MARKUP, "director", "")
    assert len(page.driver.find_elements("css selector", "img")) == 1  # the logo


def test_the_program_shows_a_performer_in_its_shirt(page, daemon):
    daemon.run("set", "main", "target=2", "bone=chest", "distance=1.5", "position_smoothing=0")
    open_on(page, daemon, "main")

    def middle_is_blue():
        red, _, blue, _ = page.run("""
            const canvas = document.querySelector('#program canvas');
            const copy = Object.assign(document.createElement('canvas'), {width: 1, height: 1});
            copy.getContext('2d').drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
            return [...copy.getContext('2d').getImageData(0, 0, 1, 1).data]""")
        return blue > red + 70

    until(middle_is_blue, "the picture")
    assert "Stand-in performers" in page.texts("#performers")[0]


def test_a_show_can_be_run_from_the_keyboard_alone(page, daemon):
    post(daemon, {"roster": 7, "name": "Ada"})
    page.open(daemon)
    page.wait_text("#empty h2", "No cameras in “default”")
    page.press("n", "main", Keys.ENTER)
    page.wait_text("#program .detail", "Ada · body")
    page.find("#program").send_keys(Keys.RIGHT, Keys.UP)
    until(lambda: (camera(daemon)["yaw"], camera(daemon)["pitch"]) == (-3, 11), "the orbit")
    page.press("d", "main", Keys.ENTER)
    page.wait_text("#question .problem", 'There is already a camera "main"')
    answer(page, " too")
    page.wait_text(".tile .name", "main", "main too")
    until(lambda: daemon.get()["cameras"].get("main too") == camera(daemon), "the copy")
    page.press("2")
    page.wait_text("#program .name", "main too")
    page.actions().key_down(Keys.SHIFT).send_keys("1").key_up(Keys.SHIFT).perform()
    page.wait_text("#program .name", "main")
    page.wait_text(".tile.air .name", "main")
    page.press(Keys.DELETE, Keys.ENTER)
    until(lambda: list(daemon.get()["cameras"]) == ["main"], "the removal")
    cues = json_lines(request(daemon, "/api/rooms/default/cues").data.decode())
    assert [(cue["take"], cue.get("blend", 0)) for cue in cues if "take" in cue] == [
        ("main too", 0), ("main", 1)]


def test_controls_set_what_they_say_and_explain_a_refusal(page, daemon):
    post(daemon, {"roster": 7, "name": "Ada"})
    open_on(page, daemon, "main")
    Select(page.find("#param-target")).select_by_visible_text("Ada (7)")
    until(lambda: camera(daemon)["target"] == 7, "the target")
    box = page.find("[data-param=distance] .amount input")
    box.send_keys(Keys.CONTROL, "a", Keys.NULL, "-1", Keys.ENTER)
    until(lambda: "out of range: 0 to 10000" in "".join(page.texts("#notices p")), "the refusal")
    box.send_keys(Keys.CONTROL, "a", Keys.NULL, "12,5", Keys.ENTER)
    until(lambda: camera(daemon)["distance"] == 12.5, "the distance")
    page.wait_text(".changed label", "Target", "Distance")
    page.find("[data-param=distance] .reset").click()
    until(lambda: camera(daemon)["distance"] == 2.5, "the default")
    page.actions().scroll_from_origin(
        ScrollOrigin.from_element(page.find("#preview canvas")), 0, 600).perform()
    until(lambda: camera(daemon)["distance"] == 5, "the wheel")


def test_on_a_tablet_one_finger_orbits_and_two_zoom(page, daemon):
    open_on(page, daemon, "main", size=(768, 1024), touch=True)
    assert page.run("return document.documentElement.scrollWidth") == 768
    width = page.run("return document.querySelector('#program canvas').clientWidth")
    page.touch("touchStart", (100, 200))
    page.touch("touchMove", (200, 200))
    page.touch("touchEnd")
    until(lambda: abs(camera(daemon)["yaw"] - 180 * 100 / width) < 0.01, "the orbit")
    page.touch("touchStart", (100, 200), (199, 200))
    page.touch("touchMove", (100, 200), (299, 200))
    page.touch("touchEnd")
    until(lambda: camera(daemon)["distance"] == 1.25, "the pinch")


def test_a_hold_shows_who_has_it_and_a_director_can_break_it(page, daemon):
    open_on(page, daemon, "main")
    with subprocess.Popen([BUILD / "tests/cli_holder", daemon.address]) as holder:
        page.wait_text(".tile .flag", "Held by Ada")
        assert not page.find("#param-yaw").is_enabled()
        page.press("w")
        until(lambda: "Ada|director|main" in "|".join(page.texts("#people td")), "the list")
        page.press(Keys.ESCAPE)
        page.find("#break-hold").click()
        assert holder.wait(PATIENCE) == 0


def test_the_timeline_shows_the_past_and_gives_the_cue_sheet(page, daemon, tmp_path):
    open_on(page, daemon, "main", "wide")
    until(lambda: daemon.get()["time"] > 4, "some past")
    taken = post(daemon, {"take": "wide"})["t"]
    page.wait_text("#program .name", "wide")
    page.find("#track").send_keys(Keys.HOME)
    page.wait_text("#clock, #program .lamp", "00:00.0", "Replay")
    page.press(Keys.RIGHT, Keys.RIGHT)
    page.wait_text("#clock, #program .name", "00:02.0", "main")
    page.press("1")
    page.wait_text("#notices p", "This is a replay: return to live to make changes")
    page.press("k")
    page.wait_text("#program .name, #program .lamp", "Replay", "wide")
    assert page.run("return show.time") >= taken
    daemon.run("take", "main")  # after the page fetched the log
    page.wait_text("#program .name, #program .lamp", "Replay", "main")
    page.press("l")
    page.wait_text("#program .lamp", "Program")
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.find("#download").click()
    sheet = tmp_path / "default.jsonl"
    until(lambda: sheet.exists() and sheet.stat().st_size, "the download")
    assert sheet.read_text() == camsync("log", daemon.data / "default.camlog").stdout


def test_scrubbing_puts_the_camera_on_the_performer_as_it_was_then(page, daemon):
    daemon.run("set", "main", "target=1")
    open_on(page, daemon, "main")
    until(lambda: daemon.get()["time"] > 4, "some past")
    page.actions().click_and_hold(page.find("#track")).perform()
    page.wait_text("#program .lamp", "Replay")
    middle = page.run("return show.time")
    page.actions().move_by_offset(10, 0).release().perform()
    until(lambda: page.run("return show.time") > middle, "the scrub")
    pivot, head = page.run(
        "return [show.shown.solve(null, 1).pivot, show.cast.players[0].bones.slice(0, 3)]")
    assert 1.5 < middle < daemon.get()["time"] / 2
    assert math.dist(pivot, head) < 1e-4


def test_a_keyed_daemon_asks_for_a_token_and_a_viewers_is_read_only(page, start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    daemon = start_daemon("--key", key, *HTTP)
    director = make_token(key, "director")
    for name in ("main", "wide"):
        post(daemon, {"camera": name, "set": {}}, token=director)
    page.open(daemon, state="Refused")
    page.wait_text("#login .problem", "This daemon needs a token")
    page.press(make_token(key, "viewer"), Keys.ENTER)
    page.wait_text("#role", "Viewer · read-only")
    page.wait_text(".tile .name", "main", "wide")
    assert not any(page.find(control).is_enabled() for control in ("#param-yaw", "#cut", "#add"))
    page.press("2")
    page.wait_text("#notices p", "This page is read-only: it has a viewer's token")
    page.open(daemon, token=director)
    page.wait_text("#role", "Director")
    assert page.driver.current_url == "http://%s:%d/#room=default" % http_address(daemon)
    assert daemon.get("--token", director)["program"] == "main"


def test_the_page_says_when_the_daemon_is_away_and_comes_back_by_itself(page, daemon):
    open_on(page, daemon, "main")
    daemon.flags = ["--http", "%s:%d" % http_address(daemon)]
    assert daemon.stop() == 0
    page.wait_text("#state", "Reconnecting")
    assert page.texts(".tile .name") == ["main"] and not page.find("#cut").is_enabled()
    daemon.start()
    daemon.run("set", "wide")
    page.wait_text("#state, .tile .name", "Connected", "main", "wide")
    daemon.run("reset")
    page.wait_text("#empty h2", "No cameras in “default”")
    # The browser itself logs each connection that is refused.
    assert all("WebSocket connection" in error for error in page.errors())


def test_a_bad_file_dropped_on_the_page_is_refused_with_its_line(page, daemon):
    open_on(page, daemon, "main")
    page.run("""const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([given[0]], 'a.jsonl'));
                document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))
             """, '{"t":0,"player":1,"head":[0,1,0]}\n\n{"t":1,"hed":[]}')
    page.wait_text("#notices p", 'a.jsonl: line 3: unknown key "hed"')
    assert "Stand-in performers" in page.texts("#performers")[0]


FOV_BOX = "[data-param=fov] .amount input"
DROPPED = "The camera “side” has gone, so that change was dropped"


def preview_side(page, daemon):
    """With "main" on air. Gives that camera, as it should stay."""
    open_on(page, daemon, "main", "side")
    page.find(".tile[title=side]").click()
    page.wait_text("#inspected", "side")
    return camera(daemon)


def remove_side(page, daemon):
    daemon.run("remove", "side")
    page.wait_text(".tile .name", "main")


def settled(page, daemon):
    """The room, once the daemon has all that the page has sent."""
    until(lambda: page.run("return show.live.status().unsent") == 0, "the page's changes")
    return daemon.get()


def assert_dropped(page, daemon, main):
    page.wait_text("#notices p", DROPPED)
    page.wait_text("#inspected", "main")
    assert settled(page, daemon)["cameras"] == {"main": main}


def send_key(page, kind, name, **more):
    page.driver.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": kind, "key": name, **more})


def hold(page, selector):
    """Presses an element's middle, and gives a function that ends the drag to the left of that.
    WebDriver's own actions lose a slider's grip between one call and the next."""
    def mouse(kind, left=0):
        page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
            "type": kind, "x": x - left, "y": y, "button": "left", "clickCount": 1})

    def finish():
        mouse("mouseMoved", 100)
        mouse("mouseReleased", 100)

    x, y = page.run("""given[0].scrollIntoView({block: 'center'});
                       const {x, y, width, height} = given[0].getBoundingClientRect();
                       return [x + width / 2, y + height / 2]""", page.find(selector))
    mouse("mousePressed")
    mouse("mouseMoved", -10)
    page.wait_text("#preview .flag", "Held by you")
    return finish


def test_a_number_being_typed_is_dropped_with_its_camera(page, daemon):
    main = preview_side(page, daemon)
    page.find(FOV_BOX).click()
    page.press("1")
    remove_side(page, daemon)
    page.wait_text("#inspected, #inspected-tally", "side", "Removed")
    page.press("5", Keys.ENTER)
    assert_dropped(page, daemon, main)


def test_an_answer_to_a_menus_question_is_dropped_with_its_camera(page, daemon):
    main = preview_side(page, daemon)
    Select(page.find("#param-target")).select_by_visible_text("Another id…")
    remove_side(page, daemon)
    answer(page, "9")
    page.wait_text("#question .problem", DROPPED)
    assert settled(page, daemon)["cameras"] == {"main": main}


@pytest.mark.parametrize("grabbed", ["#param-fov", "#preview canvas"])
def test_a_drag_is_dropped_with_its_camera(page, daemon, grabbed):
    main = preview_side(page, daemon)
    finish = hold(page, grabbed)
    page.run("show.live.remove('side')")  # nobody else may, during a hold
    page.wait_text(".tile .name", "main")
    finish()
    assert_dropped(page, daemon, main)


def test_a_drag_keeps_its_camera_when_another_is_previewed(page, daemon):
    main = preview_side(page, daemon)
    finish = hold(page, "#param-fov")
    page.press(".")
    page.wait_text("#preview .name, #inspected", "main", "side")
    finish()
    until(lambda: camera(daemon, "side")["fov"] == 10, "the drag")
    page.wait_text("#inspected", "main")
    assert camera(daemon) == main


@pytest.mark.parametrize("focused, param, wanted", [("#param-fov", "fov", 58),
                                                    ("#preview", "yaw", 6)])
def test_a_key_held_down_keeps_its_camera(page, daemon, focused, param, wanted):
    main = preview_side(page, daemon)
    page.run("document.querySelector(given[0]).focus()", focused)
    send_key(page, "keyDown", "ArrowLeft")
    page.press(".")
    page.wait_text("#preview .name", "main")
    until(lambda: camera(daemon, "side") != main, "the first step")
    send_key(page, "keyDown", "ArrowLeft", autoRepeat=True)
    send_key(page, "keyUp", "ArrowLeft")
    until(lambda: camera(daemon, "side")[param] == wanted, "both steps")
    assert camera(daemon) == main


def test_a_turning_wheel_keeps_its_camera(page, daemon):
    def turn(at):
        page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
            "type": "mouseWheel", "x": box["x"] + 20, "y": box["y"] + 20, "deltaX": 0,
            "deltaY": 600, "timestamp": at})

    main = preview_side(page, daemon)
    box, start = page.find("#preview canvas").rect, time.time()
    turn(start)
    until(lambda: camera(daemon, "side")["distance"] == 5, "the first turn")
    page.press(".")
    turn(start + 0.1)
    until(lambda: camera(daemon, "side")["distance"] == 10, "the second turn")
    assert camera(daemon) == main


def test_the_rest_of_a_number_is_no_cut_when_someone_takes_hold(page, daemon):
    open_on(page, daemon, "main", "side")
    page.find(FOV_BOX).click()
    page.press("3")
    with subprocess.Popen([BUILD / "tests/cli_holder", daemon.address]) as holder:
        page.wait_text(".tile .flag", "Held by Ada")
        page.press("2")
        typed = page.texts(FOV_BOX)
        holder.terminate()
    assert typed == ["32"] and settled(page, daemon)["program"] == "main"


def test_a_digit_is_a_menus_own_unless_the_mouse_has_finished_with_it(page, daemon):
    post(daemon, {"roster": 7, "name": "2nd violin"})
    open_on(page, daemon, "main", "side")
    page.find("#param-target").send_keys("2")
    until(lambda: camera(daemon)["target"] == 7, "the menu's entry")
    assert daemon.get()["program"] == "main"
    page.actions().click(page.find("#param-bone")).perform()
    page.press("2", Keys.DOWN, Keys.ENTER)  # in the open list
    until(lambda: camera(daemon)["bone"] == "neck", "the choice")
    assert daemon.get()["program"] == "main"
    page.press("2")
    page.wait_text("#program .name", "side")
    page.actions().click(page.find("#param-bone")).perform()
    page.press(Keys.ENTER)  # the same entry, so the menu reports no change
    page.press("1")
    page.wait_text("#program .name", "main")


def test_enter_leaves_a_box_so_that_the_next_digit_cuts(page, daemon):
    open_on(page, daemon, "main", "side")
    page.find(FOV_BOX).click()
    page.press("35", Keys.ENTER, "2")
    page.wait_text("#program .name", "side")
    page.find("#blend-seconds").send_keys(Keys.CONTROL, "a", Keys.NULL, "3", Keys.ENTER)
    page.press("1")
    page.wait_text("#program .name", "main")
    assert camera(daemon)["fov"] == 35 and page.run("return show.blend.seconds") == 3


def test_an_arrow_on_a_slider_steps_from_the_true_value(page, daemon):
    daemon.run("set", "main", "distance=50", "shake_rate=100.25", "pitch=89.5")
    open_on(page, daemon, "main")
    page.run("for (const group of document.querySelectorAll('details')) group.open = true")
    page.find("#param-distance").send_keys(Keys.LEFT, Keys.LEFT)
    page.find("#param-shake_rate").send_keys(Keys.PAGE_UP, Keys.RIGHT)
    page.find("#param-pitch").send_keys(Keys.UP)
    until(lambda: camera(daemon)["pitch"] == 90, "the end of the range")
    assert (camera(daemon)["distance"], camera(daemon)["shake_rate"]) == (49.8, 101.35)


def test_scheduled_changes_count_down_and_can_be_cancelled(page, daemon):
    for name in ("main", MARKUP):
        post(daemon, {"camera": name, "set": {}})
    page.open(daemon)
    daemon.run("take", MARKUP, "--in", 600)
    daemon.run("set", "main", "fov=30", "yaw=5", "--in", 300)
    page.wait_text("#schedule bdi, #schedule small", "main", "yaw, fov", MARKUP, "")
    first = page.texts("#schedule time")[0]
    until(lambda: "04:00" < page.texts("#schedule time")[0] < first <= "05:01", "the countdown")
    page.find("#schedule button").click()
    page.wait_text("#schedule span", f"Cut to {MARKUP}")
    assert [cue["take"] for cue in daemon.get()["scheduled"]] == [MARKUP]
    daemon.run("take", MARKUP, "--in", 1)
    page.wait_text("#program .name", MARKUP)
    page.wait_text("#schedule h2", "1 scheduled")
    page.find("#schedule button").click()
    page.wait_text("#schedule")


def test_cancel_is_offered_only_to_a_role_that_may(page, start_daemon, tmp_path):
    key = make_key(tmp_path / "key")
    daemon = start_daemon("--key", key, *HTTP)
    director = ("--token", make_token(key, "director"))
    daemon.run("set", "main", *director)
    daemon.run("set", "main", "fov=30", "--in", 300, *director)
    daemon.run("take", "main", "--blend", 1, "--in", 600, *director)
    for role, offered in [("viewer", 0), ("operator", 1), ("director", 2)]:
        page.open(daemon, token=make_token(key, role))
        until(lambda: role in "".join(page.texts("#role")).lower(), "the role")
        page.wait_text("#schedule span", "Set mainfov", "Blend to main")
        assert len(page.texts("#schedule button")) == offered
        assert len(page.texts("#schedule li:first-child button")) == min(offered, 1)


def test_m_marks_at_once_with_a_number_or_the_name_given_beforehand(page, daemon):
    open_on(page, daemon, "main")
    page.press("m", "m")
    page.find("#mark-name").send_keys("goal 1", Keys.ENTER)
    before = settled(page, daemon)["time"]
    page.press("m")
    after = settled(page, daemon)["time"]
    cues = json_lines(request(daemon, "/api/rooms/default/cues").data.decode())
    assert [cue["mark"] for cue in cues[1:]] == ["mark 1", "mark 2", "goal 1"]
    assert before <= cues[-1]["t"] <= after


@pytest.mark.parametrize("name, write", [("play.jsonl", write_track), ("walk.txt", write_clip)])
def test_a_utf16_file_plays_as_its_utf8_twin_does(page, daemon, tmp_path, name, write):
    def load(path):
        page.find("#file").send_keys(str(path))
        until(lambda: path.name in page.texts("#performers")[0], path.name)
        return page.run("""show.cast.perform(show.live, 1, true);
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
    page.wait_text("#notices p", "walk.bvh now plays Grace, on this page only")
