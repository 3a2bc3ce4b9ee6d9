"""Work that does not fit in memory, or in a world file, is refused and changes nothing."""

from pathlib import Path

import pytest

from game import CommandError, Console, memory
from game.console import jobs
from game.console.commands.files import schematics
from game.console.jobs import Job
from game.console.parsing.tree import Command
from game.console.registry import root
from game.console.scripts.play_in_window import Playback
from game.sim import paste
from game.sim.simulation import Simulation
from game.storage.records.checksum_tree import MOST_BYTES
from game.storage.records.stored_chunks import UNTOUCHED, chunk_name
from game.storage.schematics import schematic
from tests.console.helpers import everything, refusal, run, write
from tests.storage.helpers import rows


def exhausted(*_, **__):
    raise MemoryError


def not_begun(*_, **__):
    pytest.fail("The work was begun.")


@pytest.mark.parametrize("name", [command.name for command in root().commands()])
def test_any_command_that_runs_out_of_memory_is_refused(console, monkeypatch, name):
    monkeypatch.setattr(Command, "read", exhausted)
    assert "memory ran out" in str(refusal(console, name))


@pytest.mark.parametrize(
    "line",
    ["show 0 0 0 1 1 1", "schem save a 0 0 0 1 1 1", "export test a.tide", "script a.mcfunction"],
)
def test_running_out_of_memory_while_reading_blocks_leaves_no_file(console, monkeypatch, line):
    write("a.mcfunction", "setblock 0 0 0 stone", "tp 5 5 5", "show 0 0 0 1 1 1")
    console.run("setblock 3 0 0 bricks")
    monkeypatch.setattr(type(console.sim.world), "read", exhausted)
    assert "memory ran out" in str(refusal(console, line))
    assert [path.name for path in Path().iterdir()] == ["a.mcfunction"]


def test_an_edit_is_taken_back_if_its_reply_runs_out_of_memory(console, monkeypatch):
    console.run("schem save a 0 -3 0 3 -1 3")
    monkeypatch.setattr(schematics, "_tally", exhausted)
    assert "memory ran out" in str(refusal(console, "schem load a 0 5 0"))


def test_a_played_script_that_runs_out_of_memory_ends_with_its_line(console, monkeypatch):
    playback = Playback(console, write("a.tide", "say one", "tick step 2"))
    monkeypatch.setattr(Simulation, "tick", exhausted)
    with pytest.raises(CommandError, match=r"a\.tide:2: The memory ran out"):
        while not playback.done:
            playback.advance()


@pytest.mark.parametrize(("owner", "name"), [(Simulation, "copy"), (jobs, "Thread")])
def test_a_job_with_no_memory_to_start_is_refused(console, monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, exhausted)
    job = Job(console, "fill 0 0 0 40 40 40 stone")
    with pytest.raises(CommandError, match="too little memory"):
        job.finish()


@pytest.fixture
def little_memory(monkeypatch):
    def leave(free):
        monkeypatch.setattr(memory, "_TRIFLE", 0)
        monkeypatch.setattr(memory, "free_memory", lambda: free)

    return leave


def test_schem_save_estimates_its_memory_first(console, monkeypatch, little_memory):
    little_memory(2**20)
    monkeypatch.setattr(Simulation, "read", not_begun)
    assert "needs about 24 MiB" in str(refusal(console, "schem save a 0 0 0 127 127 127"))


@pytest.mark.parametrize(("free", "needed"), [(1, 4), (5, 8)])
def test_schem_load_estimates_its_memory_first(console, monkeypatch, little_memory, free, needed):
    console.run("schem save a 0 0 0 127 127 127")
    little_memory(free * 2**20)
    monkeypatch.setattr(schematic, "_cells", not_begun)
    assert f"needs about {needed} MiB" in str(refusal(console, "schem load a 0 0 0"))


@pytest.mark.parametrize(
    "line",
    [
        "fill 0 0 0 10 9 9 water",
        "fill 0 0 0 39 39 39 lava",
        "fill 0 32 0 29 32 19 water",  # 600 cells, which need twice as many ticks as they fall
        "clone 100 0 0 110 9 9 0 0 0",
        "schem load lake 0 0 0",
    ],
)
def test_an_edit_may_not_schedule_more_ticks_than_a_file_holds(console, monkeypatch, line):
    run(console, "fill 100 0 0 110 9 9 water strict", "schem save lake 100 0 0 110 9 9")
    monkeypatch.setattr(paste, "MOST_SCHEDULED_TICKS", 1000)
    monkeypatch.setattr(paste, "list_cells", not_begun)
    assert "limit of 1,000" in str(refusal(console, line))


def test_the_ticks_of_earlier_edits_count_towards_that_limit(console, monkeypatch):
    monkeypatch.setattr(paste, "MOST_SCHEDULED_TICKS", 1000)
    console.run("fill 0 0 0 9 9 9 water")
    assert console.sim.booked == 1000
    assert "limit of 1,000" in str(refusal(console, "fill 50 0 0 51 0 0 water"))
    before = everything(console)
    run(console, "fill 50 0 0 99 9 9 water strict", "fill 200 0 0 299 9 9 stone")
    assert everything(console) != before


def test_that_limit_fits_in_a_record():
    row = Simulation("flat").world.scheduled_ticks()
    assert paste.MOST_SCHEDULED_TICKS * row.shape[1] * row.itemsize + 4096 < MOST_BYTES


def test_the_land_under_a_refused_edit_is_saved_only_once_it_is_seen(console, monkeypatch):
    console = Console(Simulation("hills"))
    run(console, "setblock 0 0 0 bricks", "save before.world")
    monkeypatch.setattr(paste, "MOST_SCHEDULED_TICKS", 1000)
    with pytest.raises(CommandError, match="limit of 1,000"):
        console.run("fill 0 0 0 99 99 99 water")
    run(console, "save after.world", "block 70 0 70", "save seen.world")
    assert rows("after.world") == rows("before.world")
    assert chunk_name(UNTOUCHED, (2, 0, 2)) in rows("seen.world").keys() - rows("after.world")
