"""A world with all five kinds of mod is as exact as any other."""

import json
import pickle
import re
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest
from click.testing import CliRunner

from game import Console, RefusalError, Simulation, WorldFileError, load, mods, save
from game.cli import main
from game.storage.autosave import WorldSaver
from game.storage.backups import Backups
from game.storage.records import features
from game.testing.scripts import failure_of
from tests.cli.helpers import ROOT, python
from tests.mods.helpers import FIVE_KINDS, forget_mods
from tests.storage.make_version_2 import scene

SPRINKLER = 0, 0, 3


@pytest.fixture
def sim():
    mods.load(FIVE_KINDS)
    return scene()


def later(sim, ticks=40):
    twin = sim.copy()
    twin.tick(ticks)
    twin.use(SPRINKLER)
    return twin.digest()


def version_of(path):
    with closing(sqlite3.connect(path)) as file:
        return file.execute("PRAGMA user_version").fetchone()[0]


def test_every_kind_has_acted(sim):
    assert sim.count("ore", (-9, -3, -9), (9, -3, 9)) > 50
    assert sim.data(SPRINKLER)["times"] == [4, 8, 12, 16, 20, 24, 28]
    assert sim.count("wet_sponge", (-9, -3, -9), (9, 3, 19)) > 0
    assert sim.panels["p"].automaton.generation == 30


def test_save_and_load(sim, tmp_path):
    save(sim, tmp_path / "a.world")
    with load(tmp_path / "a.world") as loaded:
        assert (loaded.digest(), later(loaded)) == (sim.digest(), later(sim))
        assert loaded.use(SPRINKLER) and sim.use(SPRINKLER)  # The second roll in this tick.
        assert loaded.data(SPRINKLER) == sim.data(SPRINKLER)


def test_rewind_undo_and_redo(sim):
    then, without = sim.digest(), later(sim)
    sim.tick(15)
    sim.back(15)
    assert sim.digest() == then
    sim.set((1, 1, 4), "sprinkler[period=2]")
    sim.tick(40)
    with_it = sim.digest()
    sim.undo()
    assert later(sim, 0) == without
    sim.redo()
    assert sim.digest() == with_it


def test_a_spawned_process_that_was_never_told_of_the_mod(sim):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        assert pool.submit(Simulation.digest, sim).result() == sim.digest()
        ahead = pool.submit(eval, "sim.tick(40) or sim", {"sim": sim}).result()
    assert later(ahead, 0) == later(sim)
    assert sim.ticks_kept == 30  # The result's own copy of the mod has replaced nothing.


def test_it_opens_saves_and_goes_on_when_its_mod_was_missing(sim, tmp_path):
    then, expected, path = sim.digest(), later(sim), tmp_path / "a.world"
    save(sim, path)
    forget_mods()
    with pytest.warns(UserWarning, match="five_kinds.py, which is missing.*the block sprinkler"):
        bare = load(path)
    assert bare.digest() == then
    save(bare, path)
    save(bare, tmp_path / "copy.world")
    mods.load(FIVE_KINDS)
    assert later(load(path)) == later(load(tmp_path / "copy.world")) == later(bare) == expected


def test_what_belongs_to_a_missing_mod_rests(sim, tmp_path):
    save(sim, path := tmp_path / "a.world")
    forget_mods()
    with pytest.warns(UserWarning):
        bare = load(path)
    bare.tick(3)
    bare.set((0, 5, 0), "water", update=False)
    bare.set((1, 5, 0), "sponge")
    bare.fill((-9, 0, -9), (9, 9, 19), "air", only="water")
    assert bare.get((1, 5, 0)) == "sponge"
    assert bare.settle() < 200
    assert bare.data(SPRINKLER)["times"][-1] == 28
    assert "its mod is missing" in Console(bare).run("panel list")
    for attempt in (bare.get, lambda at: bare.set(at, "stone"), lambda at: bare.clone(at, at, at)):
        with pytest.raises(RefusalError, match="needs the terrain terraces"):
            attempt((5000, -5, 0))
    save(bare, path)
    mods.load(FIVE_KINDS)
    back = load(path)
    back.tick(2)
    assert back.data(SPRINKLER)["times"][-1] == back.time
    assert back.panels["p"].automaton.generation == 32
    assert back.get((5000, -60, 0)) == "air" and back.get((0, -60, 5000)) == "stone"


def test_the_command_line_names_a_missing_mod_and_runs_no_code(sim, tmp_path):
    save(sim, tmp_path / "a.world")
    (tmp_path / "five_kinds.py").write_text("open('ran', 'w')")
    result = python("-m", "game", "run", "-", "--world", "a.world", input="mods", cwd=tmp_path)
    assert result.returncode == 0 and "five_kinds.py, which is missing" in result.stderr
    assert not (tmp_path / "ran").exists()


def test_the_fixture_of_version_2_opens_whole(sim, tmp_path):
    (path := tmp_path / "a.world").write_bytes(
        (ROOT / "tests/storage/version_2.world").read_bytes()
    )
    assert version_of(path) == 2
    with load(path) as loaded:
        assert (loaded.digest(), later(loaded)) == (sim.digest(), later(sim))


def test_a_world_that_has_used_no_mod_does_not_know_of_them(tmp_path):
    plain = Simulation("flat").digest()
    mods.load(FIVE_KINDS)
    sim = Simulation("flat")
    assert sim.count("sprinkler", (0, 0, 0), (1, 1, 1)) == sim.count("#shiny", (0, 0, 0), (0, 0, 0))
    save(sim, tmp_path / "a.world")
    assert (sim.digest(), version_of(tmp_path / "a.world")) == (plain, 1)


def test_a_file_is_backed_up_before_it_becomes_version_2(tmp_path):
    mods.load(FIVE_KINDS)
    save(Simulation("flat"), path := tmp_path / "a.world")
    options = ["run", "-", "--world", str(path)]
    assert CliRunner().invoke(main, options, input="setblock 0 0 0 ore").exit_code == 0
    [backup] = [one for one in Backups(path).all() if one.reason == "upgrade"]
    assert (version_of(backup.path), version_of(path)) == (1, 2)


def test_a_feature_of_a_later_release_is_refused_by_name(sim, tmp_path, monkeypatch):
    save(sim, path := tmp_path / "a.world")
    before = path.read_bytes()
    monkeypatch.setattr(features, "KNOWN", ())
    for attempt in (lambda: load(path), WorldSaver(path).load, lambda: save(Simulation(), path)):
        with pytest.raises(WorldFileError, match="newer version of Tidecell: it uses mods"):
            attempt()
    assert path.read_bytes() == before


@pytest.mark.parametrize("record", ["features", "mod_files", "mods", "time", "types"])
def test_a_rescue_without_the_mod_loses_only_the_record_that_was_hit(sim, tmp_path, record):
    save(sim, path := tmp_path / "a.world")
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("DELETE FROM records WHERE name = ?", [f"/state/{record}"])
    blocks, data = sim.read((-9, -3, -9), (9, 3, 19)), sim.data(SPRINKLER)
    forget_mods()
    assert CliRunner().invoke(main, ["rescue", str(path), str(tmp_path / "b.world")]).exit_code == 0
    mods.load(FIVE_KINDS)
    rescued = load(tmp_path / "b.world")
    assert rescued.copy().write((-9, -3, -9), blocks, update=False) == 0
    assert rescued.data(SPRINKLER) == ({} if record == "mods" else data)
    assert rescued.panels["p"].automaton.generation == 30


def test_a_schematic_keeps_a_mod_s_blocks_and_their_data(sim, tmp_path):
    Console(sim, folder=tmp_path).run("schem save a.schem 0 -3 3 4 0 3")
    other = Simulation()
    Console(other, folder=tmp_path).run("schem load a.schem 10 10 10")
    assert other.get((10, 13, 10)) == "sprinkler[period=4]"
    assert other.data((10, 13, 10)) == sim.data(SPRINKLER)
    assert other.count("ore", (10, 10, 10), (14, 10, 10)) == 1


@pytest.mark.parametrize("is_reopened", [False, True])
def test_an_exported_test_passes_with_the_mod_and_names_it(sim, tmp_path, is_reopened):
    if is_reopened:
        sim = pickle.loads(pickle.dumps(sim))
    sim.tick(9)
    Console(sim, folder=tmp_path).run("export test test_a.tide")
    text = (tmp_path / "test_a.tide").read_text()
    assert "five_kinds.py" in text
    assert json.loads(re.search("assert data 0 0 3 (.*)", text)[1]) == sim.data(SPRINKLER)
    assert failure_of(tmp_path / "test_a.tide") == ""
