"""The page on a spare loopback port, from either back end, and Debian's Chromium."""

import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from fanwright.diagnosis.tables import disk_cache

ROOT = Path(__file__).parent.parent
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@contextmanager
def server_and_address(*files, python=sys.executable, port=0, **options):
    command = [python, "-m", "fanwright", "serve", *map(str, files), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            yield server, re.search(r"http://\S+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def served_app(*files, **options):
    with server_and_address(*files, **options) as (_, address):
        yield address


def build_app(folder, systems=()):
    """With the tables that are in the cache already."""
    command = [sys.executable, ROOT / "app" / "build.py", folder, disk_cache.folder(), *systems]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder


class StaticHost(ThreadingHTTPServer):
    """Python's own file server, with the app under a sub-path. It notes each request."""

    def __init__(self, app, port=0):
        super().__init__(("127.0.0.1", port), partial(_Files, directory=app.parent))
        self.address, self.requests = f"http://127.0.0.1:{self.server_port}/{app.name}/", []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A browser that leaves in the middle of a file is no error."""


class _Files(SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        self.server.requests.append((self.command, self.path, int(code)))

    def log_error(self, *_):
        pass


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
