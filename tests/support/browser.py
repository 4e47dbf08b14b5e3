"""Drives the console in headless Chromium."""

import os
import shutil
from urllib.parse import quote, urlencode

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from programs import wait_for
from web import http_address

FLAGS = ["--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic",
         "--no-first-run", "--disable-background-networking", "--disable-component-update",
         "--disable-sync", "--disable-dev-shm-usage"]
PATIENCE = 60  # seconds: WebGL is drawn in software


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        self.driver.set_script_timeout(PATIENCE)

    def resize(self, width, height, touch=False):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": touch})
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled",
                                    {"enabled": touch, "maxTouchPoints": 5})

    def open(self, daemon, state="Connected", size=(1000, 640), touch=False, **login):
        self.resize(*size, touch)
        self.driver.get("http://%s:%d/#" % http_address(daemon) + urlencode(login, quote_via=quote))
        self.wait_text("#state", state)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Of the elements that are on show; for a control, its value."""
        return self.driver.execute_script(
            """return [...document.querySelectorAll(arguments[0])]
                   .filter((each) => each.checkVisibility())
                   .map((each) => each.matches('input, select') ? each.value : each.textContent)""",
            selector)

    def wait_text(self, selector, *wanted):
        try:
            wait_for(lambda: self.texts(selector) == list(wanted), selector, PATIENCE)
        except AssertionError:
            found = self.texts(selector)
            assert found == list(wanted), f"{selector} has {found}; errors: {self.errors()}"

    def run(self, body, *arguments):
        """Runs the body of an async function that sees the page's `show`, and `given`."""
        return self.driver.execute_script(
            "return import('./console.js').then(async ({show}) => { const given = arguments;"
            + body + "})", *arguments)

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=30)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def touch(self, kind, *points):
        self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
            "type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})

    def errors(self):
        """What the browser's console has called an error since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] == "SEVERE"]
