"""Debian's Firefox and WebKit, driven by the WebDriver commands that each takes by itself."""

import base64
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from at_the_page import Hands

# WebKitGTK's driver has no command to print, so there the page's rules for paper are put on the screen.
AS_ON_PAPER = """[...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).forEach((rule) => {
  if (rule.media) rule.media.mediaText = rule.media.mediaText.replace('screen', 'speech').replace('print', 'all');
})"""


class _Driven(Hands):
    def value(self, expression):
        return self.run({"script": f"return {expression}", "args": []})

    def tap(self, xpath):
        self.on(self._in_view(xpath), "click")

    def type(self, xpath, text):
        self.on(self._in_view(xpath), "value", text=text)

    def _in_view(self, xpath):
        found = f"document.evaluate({json.dumps(xpath)}, document).iterateNext()"
        self.wait_until(found)
        self.value(f"{found}.scrollIntoView({{ block: 'center' }})")
        (element,) = self.value(found).values()
        return element


class Firefox(_Driven):
    """Through Marionette, since Debian has no geckodriver."""

    def __init__(self, port):
        self._socket = _once_listening(lambda: socket.create_connection(("127.0.0.1", port))).makefile("rwb")
        self._receive()
        self._send("NewSession", capabilities={})

    def _receive(self):
        length = b"".join(iter(lambda: self._socket.read(1), b":"))
        return json.loads(self._socket.read(int(length)))

    def _send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._socket.write(b"%d:%s" % (len(message), message))
        self._socket.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def go(self, address):
        self._send("Navigate", url=address)

    def run(self, script):
        return self._send("ExecuteScript", **script)

    def on(self, element, command, **arguments):
        self._send({"click": "ElementClick", "value": "ElementSendKeys"}[command], id=element, **arguments)

    def printed(self, folder):
        (folder / "report.pdf").write_bytes(base64.b64decode(self._send("Print")))
        return subprocess.run(["pdftotext", folder / "report.pdf", "-"], capture_output=True, text=True).stdout


class WebKit(_Driven):
    def __init__(self, port):
        browser = {"binary": str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))), "args": ["--automation"]}
        wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": browser}}}
        made = _once_listening(lambda: httpx.post(f"http://127.0.0.1:{port}/session", json=wanted, timeout=60))
        self._session = f"http://127.0.0.1:{port}/session/{made.json()['value']['sessionId']}"

    def _send(self, command, **arguments):
        reply = httpx.post(f"{self._session}/{command}", json=arguments, timeout=120)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def go(self, address):
        self._send("url", url=address)

    def run(self, script):
        return self._send("execute/sync", **script)

    def on(self, element, command, **arguments):
        self._send(f"element/{element}/{command}", **arguments)

    def printed(self, folder):
        self.value(AS_ON_PAPER)
        (folder / "report.png").write_bytes(base64.b64decode(httpx.get(f"{self._session}/screenshot").json()["value"]))
        return self.value("document.body.innerText")


def _once_listening(connect):
    for _ in range(300):
        with suppress(ConnectionError, httpx.ConnectError):
            return connect()
        time.sleep(0.2)
    return connect()


def _spare_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _running(folder, *command):
    settings = os.environ | {"HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=settings, start_new_session=True, **quiet) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(folder):
    port = _spare_port()
    (folder / "user.js").write_text(f'user_pref("marionette.port", {port});')
    with _running(folder, "firefox-esr", "--headless", "--marionette", "--profile", folder):
        yield Firefox(port)


@contextmanager
def webkit(folder):
    port = _spare_port()
    with _running(folder, "xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"):
        yield WebKit(port)
