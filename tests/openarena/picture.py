"""picture.py FOLDER: pictures of the game beside the console, each of one frozen instant.

One becomes docs/images/openarena.jpg. Run `./run test --game` first, and install python3-pil.
"""

import io
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageGrab

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / folder)
                for folder in ("tests/support", "client/examples/openarena")]

from browser import Browser  # noqa: E402
from match import BOTS, Match  # noqa: E402
from programs import BUILD, ROOT, Daemon, json_lines, wait_for  # noqa: E402
from web import HTTP  # noqa: E402

GAME, CONSOLE = (960, 540), (1280, 720)


def set_cameras(daemon):
    wait_for(lambda: len(daemon.get()["roster"]) == 6, "the bots to join", 60)
    cues = json_lines((ROOT / "docs/shots/match-follow.jsonl").read_text())
    shot = next(cue["set"] for cue in cues if "set" in cue)
    for bot in BOTS[:4]:
        daemon.run("set", bot, *(f"{name}={str(value).lower()}" for name, value in shot.items()
                                 if name != "target"), f"target={bot}")


def take_pictures(folder, out):
    daemon = Daemon(folder / "data", *HTTP)
    with Match(folder, BUILD / "openarena") as match:
        match.callback(daemon.finish)
        match.use_virtual_screen(*GAME)
        server = match.serve(daemon.address, "oa_dm4", 6)
        set_cameras(daemon)
        game = match.spectate("spectator", GAME, f"127.0.0.1:{server.port}", {
            "camsync_server": daemon.address, "com_maxfps": 3, "r_picmip": 0, "r_intensity": 1.5})
        game.wait_until(lambda: "CL_InitCGame" in game.said(), "join")
        page = Browser()
        match.callback(page.driver.quit)
        page.open(daemon, size=CONSOLE, pictures=True)
        time.sleep(8)
        for bot in BOTS[:4] * 2:
            daemon.run("take", bot)
            daemon.run("rewind", "--from", -1, "--speed", 0)
            time.sleep(5)
            both = Image.new("RGB", (2 * GAME[0] + 8, GAME[1]), "white")
            both.paste(ImageGrab.grab(xdisplay=match.env["DISPLAY"]))
            console = Image.open(io.BytesIO(page.driver.get_screenshot_as_png()))
            both.paste(console.resize(GAME, Image.LANCZOS), (GAME[0] + 8, 0))
            both.save(out / f"{bot}-{time.strftime('%M%S')}.jpg", quality=88)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        take_pictures(Path(scratch), Path(sys.argv[1]))
