"""The files that make up the page, whichever back end it has."""

from pathlib import Path

from fanwright.render.chart import plotly_script
from fanwright.render.html import STYLE

# Python would ask Windows' registry, where .js may be text/plain, and a browser runs no module of that type.
CONTENT_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_STATIC = Path(__file__).with_name("static")


def page_files() -> dict[str, Path]:
    """By their addresses, which are relative so that the page works under any path."""
    ours = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*") if path.suffix in CONTENT_TYPES}
    return ours | {STYLE.name: STYLE, "plotly.js": plotly_script()}
