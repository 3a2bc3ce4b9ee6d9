"""The command line when memory runs out: a refusal, and never a traceback."""

import json
import sys

import psutil
import pytest

from game import load
from tests.storage.helpers import start_tidecell, tidecell


def exhausted(*_, **__):
    raise MemoryError


@pytest.mark.parametrize(
    ("arguments", "place"),
    [
        ("run -", "game.cli.opening._new"),
        ("console", "game.cli.opening._new"),
        ("play --terrain flat", "game.cli.opening._check_world"),
        ("automaton life", "game.graphics.exports.run"),
        ("worlds", "game.storage.catalogue.saved_worlds"),
        ("rescue a.world b.world", "game.storage.loading.load_and_repair"),
    ],
)
def test_any_subcommand_that_runs_out_of_memory_is_refused(monkeypatch, arguments, place):
    monkeypatch.setattr(place, exhausted)
    result = tidecell(*arguments.split())
    assert (result.exit_code, result.stderr) == (2, "The memory ran out.\n")


def test_run_says_so_in_json_too(monkeypatch):
    monkeypatch.setattr("game.cli.opening._new", exhausted)
    row = json.loads(tidecell("run", "-", "--json").stdout)
    assert row == {"ok": False, "error": "The memory ran out.", "status": 2}


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space of a process")
def test_a_fill_too_large_for_the_address_space_leaves_the_world_and_its_file(tmp_path):
    path = tmp_path / "a.world"
    with start_tidecell("console", "--terrain", "hills", "--world", path) as game:
        game.stdin.write("fill 0 60 0 9 69 9 bricks\nsetblock 0 70 0 water\ntick step 5\nsave\n")
        game.stdin.flush()
        assert any(line.startswith("Saved") for line in game.stdout)
        saved = path.read_bytes()
        process = psutil.Process(game.pid)
        limit = process.memory_info().vms + 400 * 2**20
        process.rlimit(psutil.RLIMIT_AS, (limit, limit))
        lines = "fill 0 -40 0 399 87 399 water", "count bricks 0 60 0 9 69 9", "tick query", "exit"
        out, err = game.communicate("\n".join([*lines, ""]))
    assert game.returncode == 0
    assert "MiB of memory" in err
    assert "Traceback" not in err
    assert "1000 bricks" in out
    assert "Tick 5," in out
    assert path.read_bytes() == saved
    assert load(path).time == 5
