import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from game.cli import main
from tests.cli.helpers import python
from tests.console.helpers import write


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tidecell(arguments, typed=None):
    return CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)


def imported_by(*arguments, **options):
    result = python("-X", "importtime", "-m", "game", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_help_loads_no_numba():
    assert imported_by("--help") & {"click", "numba"} == {"click"}


def test_a_headless_run_loads_no_renderer():
    modules = imported_by("run", "-", input="setblock 0 0 0 water\ntick settle\nhelp")
    assert modules & {"numba", "ursina", "panda3d"} == {"numba"}


def test_run_prints_each_reply_on_flat_land():
    result = tidecell("run -", "\ufeffblock 0 -1 0\r\n\r\n# comment\r\nsay [bold]hi\r\n")
    assert (result.exit_code, result.stdout) == (0, "grass_block\n[bold]hi\n")


@pytest.mark.parametrize(
    ("line", "status"), [("assert block 0 0 0 stone", 1), ("script inner", 1), ("sed", 2)]
)
def test_run_stops_at_the_first_error(line, status):
    write("a.tide", "say before", line, "say after")
    write("inner.tide", "", "assert block 0 0 0 stone")
    result = tidecell("run a.tide")
    assert (result.exit_code, result.stdout) == (status, "before\n")
    assert ".tide:2: " in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "run missing.tide",
        "run .",
        "run - --terrain moon",
        f"run - --seed {2**63}",
        "run - --screenshot a.txt",
        "run - --screenshot missing/a.png",
        "play --size 1280",
        "play --script missing.tide",
        "nonsense",
    ],
)
def test_bad_arguments_exit_with_2(arguments):
    result = tidecell(arguments, "")
    assert result.exit_code == 2
    assert result.stderr


def test_json_is_an_object_for_each_command():
    result = tidecell("run - --json", "tick step 2\n\ncount air 0 0 0 1 1 1\ngive watr")
    _, counted, failed = map(json.loads, result.stdout.splitlines())
    assert (counted["ok"], counted["line"], counted["tick"], counted["count"]) == (True, 3, 2, 8)
    assert (failed["ok"], failed["line"], failed["column"], failed["word"]) == (False, 4, 6, "watr")


def test_a_script_names_its_terrain_and_options_overrule_it():
    script = "# Terrain: void, seed -4\nseed"
    assert tidecell("run -", script).stdout == "Seed: -4 (void)\n"
    assert tidecell("run - --terrain flat --seed 0", script).stdout == "Seed: 0 (flat)\n"


def test_the_console_goes_on_after_an_error_until_exit():
    result = tidecell("console --terrain void", "oops\nblock 0 -1 0\nexit\nsay late\n")
    assert (result.exit_code, result.stdout) == (0, "air\n")
    assert "not saved" in result.stderr
    assert "Unknown command 'oops'" in result.stderr


@pytest.mark.window
def test_run_takes_a_screenshot():
    result = python("-m", "game", "run", "-", "--screenshot", "end.png", input="screenshot a.png")
    assert result.returncode == 0, result.stderr
    assert [Path(name).read_bytes()[1:4] for name in ("a.png", "end.png")] == [b"PNG"] * 2
