"""World files through the console, the command line and the window's home."""

import signal
import sys

import pytest
from click.testing import CliRunner

from game import CommandError, Console, Simulation, WorldFileError, load, save
from game.cli import main
from game.cli.opening import Wanted, home
from game.storage.catalogue import own_world
from tests.storage.helpers import is_free, large_world, run_sql, start_tidecell, waterfall


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("game.storage.catalogue.data_folder", lambda: tmp_path / "data")


def tidecell(*arguments, script=""):
    return CliRunner().invoke(main, list(map(str, arguments)), script, catch_exceptions=False)


def test_save_needs_the_word_overwrite_and_even_then_spares_what_is_no_world(tmp_path):
    console = Console(waterfall(), folder=tmp_path)
    console.run("save a.world")
    console.run("tick step")
    with pytest.raises(CommandError, match="overwrite"):
        console.run("save a.world")
    assert load(tmp_path / "a.world").time == 40
    console.run("save a.world overwrite")
    assert load(tmp_path / "a.world").time == 41
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(CommandError, match="not a Tidecell world"):
        console.run("save notes overwrite")
    with pytest.raises(CommandError, match="scratch world"):
        console.run("save")


def test_run_saves_only_when_the_script_ends_well(path):
    def run(script):
        return tidecell("run", "-", "--world", path, script=script).exit_code

    assert (run("setblock 0 0 0 stone\nnonsense"), path.exists()) == (2, False)
    assert run("setblock 0 0 0 bricks") == 0
    before = path.read_bytes()
    assert run("setblock 0 0 0 stone\nassert block 0 0 0 air") == 1
    assert path.read_bytes() == before
    assert run("assert block 0 0 0 bricks\ntick step 5\nsave") == 0
    assert (load(path).terrain, load(path).time) == ("flat", 5)


def test_run_does_not_save_into_a_file_with_damage_that_it_never_met(path):
    save(large_world(), path)
    run_sql(path, "DELETE FROM records WHERE name LIKE '/chunks/%/3,0,2'")
    before = path.read_bytes()
    result = tidecell("run", "-", "--world", path, script="tick step")
    assert (result.exit_code, "damaged" in result.stderr) == (2, True)
    assert path.read_bytes() == before


@pytest.mark.parametrize("command", [["run", "-"], ["console"], ["play"]])
def test_options_that_contradict_the_file_are_refused(path, command):
    save(Simulation("flat", 3), path)
    for option, message in (("--seed=4", "seed is 3, not 4"), ("--terrain=void", "is flat, not")):
        result = tidecell(*command, "--world", path, option)
        assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_console_keeps_other_processes_out_and_saves_when_it_is_ended(path, ending):
    with start_tidecell("console", "--world", path) as process:
        print("setblock 1 2 3 bricks", file=process.stdin, flush=True)
        assert "bricks" in process.stdout.readline()
        for attempt in (lambda: load(path), lambda: save(Simulation(), path)):
            with pytest.raises(WorldFileError, match="in use"):
                attempt()
        process.send_signal(ending)
        assert "Traceback" not in process.stderr.read()
    assert load(path).get((1, 2, 3)) == "bricks"


def test_the_players_own_world_is_made_on_first_use_and_then_reopened(monkeypatch):
    monkeypatch.setattr("game.cli.opening.OWN_TERRAIN", "flat")
    assert home(Wanted("flat", None, None)).file is None
    first = home(Wanted(None, None, None))
    sim = first.open()
    assert not is_free(own_world())
    sim.set((0, 0, 0), "bricks")
    first.close(sim)
    assert is_free(own_world())
    second = home(Wanted(None, None, None))
    sim = second.open()
    assert sim.get((0, 0, 0)) == "bricks"
    fresh = second.fresh("void", 5)
    fresh.close(fresh.open())
    assert [other.title for other in second.others()] == ["void-5"]
    second.close(sim)


def test_worlds_lists_the_good_and_the_bad():
    assert "no worlds" in tidecell("worlds").stdout
    own_world().parent.mkdir(parents=True)
    save(waterfall(), own_world())
    own_world().with_stem("torn").write_bytes(own_world().read_bytes()[:5000])
    listed = tidecell("worlds").stdout
    assert "home.world  flat, seed 7, tick 40" in listed
    assert "torn.world  is damaged" in listed
