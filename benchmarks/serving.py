"""A workbench on a spare loopback port, and Debian's Chromium."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def server_and_address(*files, python=sys.executable, **options):
    command = [python, "-m", "fanwright", "serve", *map(str, files), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            yield server, re.search(r"http://\S+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def workbench(*files, **options):
    with server_and_address(*files, **options) as (_, address):
        yield address


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
