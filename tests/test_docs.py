"""The manual's examples are run: files are written, commands and Python are checked against what is shown."""

import doctest
import re
import shlex
import shutil
from io import StringIO

import pytest
from conftest import ROOT

from fanwright.loading import file_format as tables
from fanwright.parts import KINDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (file|typed)=(\S+))?\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ fanwright (.*)\n((?:[^$].*\n)*)", re.M)


class Keyboard(StringIO):
    """A terminal, which echoes what is typed."""

    def __init__(self, lines):
        super().__init__("".join(f"{line}\n" for line in lines))

    def isatty(self):
        return True

    def readline(self):
        line = super().readline()
        print(line, end="")
        return line


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_examples_give_what_is_shown(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, key, value, body in BLOCK.findall(page.read_text("utf-8")):
        if key == "file":
            (tmp_path / value).write_text(body, "utf-8")
        monkeypatch.setattr("sys.stdin", Keyboard(value.split(",")) if key == "typed" else StringIO())
        for command, shown in COMMAND.findall(body) if language == "console" else ():
            ran = cli(*shlex.split(command))
            assert ran.status == ("Error:" in shown), ran.err
            assert re.fullmatch(
                ".*".join(re.escape(" ".join(part.split())) for part in shown.split("...")), ran.text
            ), ran.out
        if language == "pycon":
            assert (
                not doctest.DocTestRunner()
                .run(doctest.DocTestParser().get_doctest(body, {}, page.name, None, 0))
                .failed
            )


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"]\((?!https:)([^)#]+)", page.read_text("utf-8"))]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_heading_find_it(page):
    for file, anchor in re.findall(r"]\((?!https:)([^)#]*)#([^)]+)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.+)", (page.parent / file if file else page).read_text("utf-8"), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_reference_names_every_kind_and_key():
    words = set(re.findall(r"[\w-]+", (ROOT / "docs/descriptions.md").read_text("utf-8")))
    fields = (getattr(table, "model_fields", {}) for table in vars(tables).values())
    keys = {field.alias or key for each in fields for key, field in each.items()}
    keys |= {key for name, kind in KINDS.items() for key in (name, *kind.figures, *kind.choices)}
    assert keys - words == set()
