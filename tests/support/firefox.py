"""Drives headless Firefox over its own WebDriver BiDi, since Debian has no geckodriver."""

import asyncio
import json
import shutil
import subprocess

import websockets

from browser import PATIENCE
from programs import wait_for

# It looks up no name, so it talks to nothing but the page.
PREFERENCES = {"webgl.force-enabled": True, "network.dns.disabled": True,
               "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False,
               "datareporting.policy.dataSubmissionEnabled": False}


class Firefox:
    def __init__(self, profile):
        profile.mkdir()
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        self.profile, self.loop, self.number, self.errors = profile, asyncio.new_event_loop(), 0, []
        self.process = subprocess.Popen(
            [shutil.which("firefox-esr"), "--headless", "--no-remote", "--profile", profile,
             "--remote-debugging-port", "0"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def connect(self):
        async def join(port):
            return await websockets.connect(f"ws://127.0.0.1:{port}/session", max_size=None,
                                            ping_interval=None, open_timeout=PATIENCE)

        server = self.profile / "WebDriverBiDiServer.json"
        wait_for(lambda: server.exists() and server.read_text().endswith("}"), "Firefox", PATIENCE)
        self.link = self.loop.run_until_complete(join(json.loads(server.read_text())["ws_port"]))
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def close(self):
        if hasattr(self, "link"):
            self.loop.run_until_complete(self.link.close())
        self.loop.close()
        self.process.terminate()
        self.process.wait(PATIENCE)

    def call(self, method, **params):
        async def exchange():
            command = {"id": self.number, "method": method, "params": params}
            await self.link.send(json.dumps(command))
            while (message := json.loads(await self.link.recv())).get("id") != self.number:
                if message["params"].get("level") == "error":
                    self.errors.append(message["params"]["text"])
            return message

        self.number += 1
        answer = self.loop.run_until_complete(asyncio.wait_for(exchange(), PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.call("browsingContext.setViewport", context=self.context,
                  viewport={"width": 1000, "height": 640})
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def value(self, expression):
        outcome = self.call("script.evaluate", expression=f"JSON.stringify({expression})",
                            target={"context": self.context}, awaitPromise=False)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def wait_text(self, selector, *wanted):
        texts = (f"[...document.querySelectorAll({json.dumps(selector)})]"
                 ".map((each) => each.matches('input') ? each.value : each.textContent)")
        wait_for(lambda: self.value(texts) == list(wanted), f"{selector} {wanted}", PATIENCE)

    def act(self, kind, *actions):
        self.call("input.performActions", context=self.context,
                  actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, text, holding=""):
        def each(kinds, keys):
            return [{"type": kind, "value": key} for key in keys for kind in kinds]

        self.act("key", *each(["keyDown"], holding), *each(["keyDown", "keyUp"], text),
                 *each(["keyUp"], holding))

    def drag(self, selector, right=0):
        """From the element's middle. With no way to go, it is a click."""
        element = f"document.querySelector({json.dumps(selector)})"
        box = self.value(f"({element}.scrollIntoView(), {element}.getBoundingClientRect())")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        self.act("pointer", {"type": "pointerMove", "x": x, "y": y},
                 {"type": "pointerDown", "button": 0},
                 {"type": "pointerMove", "x": x + right, "y": y},
                 {"type": "pointerUp", "button": 0})
