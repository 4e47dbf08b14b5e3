"""Drives the console in headless Chromium."""

import contextlib
import os
import shutil
from urllib.parse import quote, urlencode

from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from programs import wait_for
from web import http_address

FLAGS = ["--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic",
         "--no-first-run", "--disable-background-networking", "--disable-component-update",
         "--disable-sync", "--disable-dev-shm-usage"]
PATIENCE = 60  # seconds: WebGL is drawn in software
# Runs before the page does. It keeps every notice, and unless a test looks at the pictures, it
# withholds WebGL and most animation frames.
PRELUDE = """
    window.noticed = [];
    new MutationObserver((changes) => {
        for (const {target, addedNodes: [added]} of changes)
            if (target.id === 'notices' && added) noticed.push(added.textContent);
    }).observe(document, {subtree: true, childList: true});
    const pictures = location.search === '?pictures';
    if (!pictures) window.requestAnimationFrame = (frame) => setTimeout(frame, 250);
    const {getContext} = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === 'webgl2' && !pictures ? null : getContext.call(this, kind, ...rest);
    };"""


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.accept_insecure_certs = True  # a test's own proxy signs for itself
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        self.driver.set_script_timeout(PATIENCE)
        self.prepare_tab()

    def prepare_tab(self):
        self.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": PRELUDE})

    def new_tab(self):
        self.driver.switch_to.new_window("tab")
        self.prepare_tab()

    def leave(self):
        """Back to one blank tab, with nothing remembered: a later daemon may get the same port."""
        for handle in self.driver.window_handles[:0:-1]:
            self.driver.switch_to.window(handle)
            self.driver.close()
        self.driver.switch_to.window(self.driver.window_handles[0])
        if self.driver.current_url.startswith("http"):
            self.driver.execute_script("localStorage.clear(); sessionStorage.clear()")
        self.driver.get("about:blank")

    def download_to(self, folder):
        self.downloads = folder
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                    {"behavior": "allow", "downloadPath": str(folder)})

    def downloaded(self, *patterns):
        def finished():
            return [path for pattern in patterns for path in self.downloads.glob(pattern)
                    if path.stat().st_size]

        return wait_for(finished, "the download", PATIENCE)[0]

    def resize(self, width, height, touch=False):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": touch})
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled",
                                    {"enabled": touch, "maxTouchPoints": 5})

    def open(self, daemon, state="Connected", size=(1000, 640), touch=False, pictures=False,
             site=None, **login):
        self.resize(*size, touch)
        site = site or "http://%s:%d/" % http_address(daemon)
        self.driver.get(f"{site}{'?pictures' * pictures}#{urlencode(login, quote_via=quote)}")
        self.wait_text("#state", state)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Of the elements that are on show; for a control, its value."""
        return self.driver.execute_script(
            """return [...document.querySelectorAll(arguments[0])]
                   .filter((each) => each.checkVisibility())
                   .map((each) => each.matches('input, select') ? each.value
                                  : each.textContent.trim())""",
            selector)

    def wait_text(self, selector, *wanted):
        try:
            wait_for(lambda: self.texts(selector) == list(wanted), selector, PATIENCE)
        except AssertionError:
            found = self.texts(selector)
            assert found == list(wanted), (selector, found, self.notices(), self.errors())

    def run(self, body, *arguments):
        """Runs the body of an async function that sees the page's exports, and `given`."""
        return self.driver.execute_script(
            "return import('./console.js').then(async ({show, map}) => { const given = arguments;"
            + body + "})", *arguments)

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=30)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def control(self, key):
        self.actions().key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def click(self, selector):
        def clicked():
            with contextlib.suppress(NoSuchElementException, StaleElementReferenceException):
                element = self.find(selector)
                return element.is_enabled() and element.is_displayed() and not element.click()

        wait_for(clicked, f"{selector} to be offered", PATIENCE)

    def tab(self, name):
        self.click(f"#tabs [value={name}]")

    def enter(self, selector, text):
        self.click(selector)
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def fill_in(self, **answers):
        """Answers the question that is open."""
        wait_for(lambda: self.texts("#question"), "the question", PATIENCE)
        for name, value in answers.items():
            field = self.find(f"#question [name={name}]")
            if field.tag_name == "select":
                Select(field).select_by_value(str(value))
            else:
                field.send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, str(value))
        self.click("#question .primary")

    def give_file(self, path):
        self.find("#file").send_keys(str(path))

    def notices(self):
        """All that the page has shown, in order."""
        return self.driver.execute_script("return noticed")

    def box_of(self, selector):
        return self.driver.execute_script(
            "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()",
            selector)

    def middle(self, selector):
        box = self.box_of(selector)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def mouse(self, kind, point, clicks=1):
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
            "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": clicks})

    def click_at(self, point, clicks=1):
        """`clicks` is 2 for the second click of a double click."""
        self.mouse("mousePressed", point, clicks)
        self.mouse("mouseReleased", point, clicks)

    def swipe(self, start, right, down):
        self.touch("touchStart", start)
        for step in range(1, 9):
            self.touch("touchMove", (start[0] + right * step / 8, start[1] + down * step / 8))
        self.touch("touchEnd")

    def touch(self, kind, *points):
        self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
            "type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})

    def errors(self):
        """What the browser's console has called an error since the last call."""
        return sorted({entry["message"] for entry in self.driver.get_log("browser")
                       if entry["level"] == "SEVERE"})
