"""Drives Chromium or Firefox over WebDriver BiDi. Debian has no geckodriver, and BiDi needs none."""

import base64
import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Iterator

import websocket

PATIENCE = 120
DESKTOP, PHONE = 1100, 390
TAB, ENTER, RIGHT = "\ue004", "\ue007", "\ue014"


@contextmanager
def serving(command: list[str], folder: Path, announcement: str) -> Iterator[str]:
    """Runs a program with all its children, and gives the port that it announces."""
    log = folder / "log"
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True,
                                   env={**os.environ, "HOME": str(folder), "TMPDIR": str(folder)})
    try:
        limit = time.monotonic() + PATIENCE
        while (found := re.search(announcement, log.read_text())) is None:
            if process.poll() is not None or time.monotonic() > limit:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield found[1]
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Browser:
    """One tab."""

    def __init__(self, port: str, capabilities: dict[str, Any]) -> None:
        self.socket = websocket.create_connection(f"ws://127.0.0.1:{port}/session", timeout=PATIENCE,
                                                  suppress_origin=True, http_no_proxy=["127.0.0.1"])
        self.sent = 0
        self.errors: list[str] = []
        self.send("session.new", capabilities={"alwaysMatch": capabilities})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method: str, **parameters: Any) -> Any:
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": parameters}))
        while (answer := json.loads(self.socket.recv())).get("id") != self.sent:
            if answer.get("params", {}).get("level") == "error":
                self.errors.append(answer["params"]["text"])
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer}")
        return answer["result"]

    def open(self, page: Path, width: int = DESKTOP) -> None:
        self.send("browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": 900})
        self.send("browsingContext.navigate", context=self.tab, url=page.as_uri(), wait="complete")

    def call(self, function: str, *arguments: Any) -> Any:
        """Calls a JavaScript function. What goes in and comes out must be JSON."""
        expression = f"(async () => JSON.stringify([await ({function})(...{json.dumps(arguments)})]))()"
        result = self.send("script.evaluate", target={"context": self.tab}, awaitPromise=True, expression=expression)
        if result["type"] != "success":
            raise RuntimeError(result["exceptionDetails"]["text"])
        return json.loads(result["result"]["value"])[0]

    def settle(self) -> None:
        self.call("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are displayed, with their spaces made plain."""
        found = self.call("s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility())"
                          ".map(e => e.innerText)", selector)
        return [" ".join(text.split()) for text in found]

    def text(self, selector: str) -> str:
        return " ".join(self.texts(selector))

    def boxes(self, selector: str) -> list[dict[str, float]]:
        return list(self.call("s => [...document.querySelectorAll(s)].map(e => e.getBoundingClientRect())", selector))

    def act(self, kind: str, actions: list[dict[str, Any]]) -> None:
        self.send("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, keys: str) -> None:
        self.act("key", [{"type": stroke, "value": key} for key in keys for stroke in ("keyDown", "keyUp")])

    def tab_to(self, name: str) -> None:
        """Presses Tab until the focus is on a control whose label or text starts with `name`."""
        for _ in range(200):
            self.press(TAB)
            if self.call("() => { const e = document.activeElement; return e === document.body ? '' :"
                         " e.ariaLabel || (e.labels?.[0] || e).innerText; }").startswith(name):
                return
        raise AssertionError(f"Tab never reaches {name}")

    def drag(self, selector: str, start: float, end: float) -> None:
        """From one fraction of the element's width to another."""
        self.call("s => document.querySelector(s).scrollIntoView({block: 'center'})", selector)
        box = self.boxes(selector)[0]
        first, last = ({"type": "pointerMove", "x": round(box["x"] + box["width"] * fraction),
                        "y": round(box["y"] + box["height"] / 2)} for fraction in (start, end))
        self.act("pointer", [first, {"type": "pointerDown", "button": 0}, last, {"type": "pointerUp", "button": 0}])

    def click(self, selector: str) -> None:
        self.drag(selector, 0.5, 0.5)

    def follow(self, selector: str) -> None:
        """Goes where a link leads."""
        url = self.call("s => document.querySelector(s).href", selector)
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def photograph(self, path: Path, down_to: str = "main") -> None:
        size = self.call("s => ({width: innerWidth,"
                         " height: document.querySelector(s).getBoundingClientRect().bottom + scrollY + 12})", down_to)
        picture = self.send("browsingContext.captureScreenshot", context=self.tab, origin="document",
                            clip={"type": "box", "x": 0, "y": 0, **size})
        path.write_bytes(base64.b64decode(picture["data"]))


@contextmanager
def chromium(folder: Path, is_dark: bool) -> Iterator[Browser]:
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--no-proxy-server",
             "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
             "--hide-scrollbars", f"--blink-settings=preferredColorScheme={0 if is_dark else 1}"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    with serving(["chromedriver", "--port=0"], folder, r"successfully on port (\d+)\.") as port:
        yield Browser(port, {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}})


@contextmanager
def firefox(folder: Path, is_dark: bool) -> Iterator[Browser]:
    settings = {"layout.css.prefers-color-scheme.content-override": 0 if is_dark else 1,
                "network.dns.disabled": True, "network.proxy.type": 0, "network.connectivity-service.enabled": False,
                "network.captive-portal-service.enabled": False}
    (folder / "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                            for name, value in settings.items()))
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", str(folder), "--remote-debugging-port=0"]
    with serving(command, folder, r"listening on ws://127.0.0.1:(\d+)\n") as port:
        yield Browser(port, {})


@contextmanager
def launch(name: str, is_dark: bool = False) -> Iterator[Browser]:
    """Neither can resolve a name, so neither calls home."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with {"chromium": chromium, "firefox": firefox}[name](Path(folder), is_dark) as browser:
            yield browser
