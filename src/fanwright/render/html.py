"""Blocks as HTML: a fragment for the app, or one self-contained page to print."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path

from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table

STYLE = Path(__file__).with_name("report.css")


def fragment(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_html, blocks))


def page(title: str, blocks: Iterable[Block]) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<title>{escape(title)}</title>\n<style>\n{STYLE.read_text(encoding='utf-8')}</style>\n"
        f'<main class="report">\n<h1>{escape(title)}</h1>\n{fragment(blocks)}\n</main>\n</html>\n'
    )


def _html(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h2>{escape(block.text)}</h2>"
    if isinstance(block, Paragraph):
        return f'<p class="{block.tone}">{_text(block.text)}</p>'
    if isinstance(block, Items):
        tag = "ol" if block.numbered else "ul"
        return f"<{tag}>{_cells('li', block.items)}</{tag}>"
    if isinstance(block, Table):
        rows = "\n".join(f"<tr>{_cells('td', row)}</tr>" for row in block.rows)
        head = f"<thead><tr>{_cells('th', block.head)}</tr></thead>"
        return f'<div class="table" tabindex="0"><table>{head}<tbody>\n{rows}\n</tbody></table></div>'
    return block.html


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{_text(text)}</{tag}>" for text in texts)


def _text(text: str) -> str:
    """A source's address can be longer than all that it supports, so a screen clips it. It is never made a link."""
    return re.sub(r"https?://[^\s)]+", r'<span class="address">\g<0></span>', escape(text))
