"""The manual's examples run, a page's in order in one empty folder.

A block whose first line is `# NAME.py` or `# NAME.tide` is also saved under that name.
In a `console` block, each `tidecell` or `pytest` line runs, and must print what is shown
under it, among other things; `...` stands for any text.
"""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from game.cli import main
from game.console.manual import updated
from tests.cli.helpers import ROOT, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
OPENS_WINDOW = re.compile(r"\bUrsina\(|\bplay\(|\blaunch\(|\.picture\(")
PROGRAMS = {"tidecell": ["-m", "game"], "pytest": ["-m", "pytest", "-p", "game.testing.plugin"]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "example"}
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if named := re.match(r"# ([\w-]+\.(?:py|tide))\n", text):
            Path(named[1]).write_text(text, "utf-8")
        if language == "python" and OPENS_WINDOW.search(text):
            continue  # tests/view and tests/live run these, on a display of their own.
        if language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "tide":
            result = CliRunner().invoke(main, "run -", input=text, catch_exceptions=False)
            assert result.exit_code == 0, result.output
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                check_command(command, shown)


def check_command(command, shown):
    program, *arguments = shlex.split(command, comments=True)
    if program not in PROGRAMS:
        return
    if program == "tidecell" and arguments[:1] in ([], ["play"]):
        # The window would wait for a player, so only its options are checked.
        main.get_command(None, "play").make_context("play", arguments[1:])
        return
    result = python(*PROGRAMS[program], *arguments, input="")
    printed = result.stdout + result.stderr
    assert result.returncode == ("failed" in shown), printed
    for line in shown.splitlines():
        assert re.search(".*".join(map(re.escape, line.strip().split("..."))), printed), printed


def test_the_tables_of_commands_are_up_to_date():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    assert "| `setblock " in page
    assert page == updated(page), "Run: python -m game.console.manual docs/commands.md"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:)([^)#]+)", text)]
    named = re.findall(r"`((?:game|worldgen|tests)/[\w./]*)`", text)
    assert [path for path in [*links, *map(ROOT.joinpath, named)] if not path.exists()] == []
