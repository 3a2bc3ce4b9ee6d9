"""What is saved is what is loaded, whatever happened in between."""

import pickle
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from game import BlockPos, Console, Simulation, WorldFileError, load, save
from game.sim.actions.blocks import SetBlock
from game.sim.actions.panels import AddPanel
from game.sim.blocks import BlockState
from game.storage import autosave
from game.storage.autosave import WorldSaver
from game.storage.records.database import Rows
from tests.storage.helpers import is_free, large_world, rows, scatter, waterfall
from worldgen.void_and_flat import Flat

BLOCKS = "water", "lava", "sponge", "stone", "air", "sand", "finite_water", "oil", "fire", "planks"
RULES = "B3/S23", "B2/S/3", "W30", "ant", "forest_fire", "wireworld", "turing", "falling", "walk"


def meddle(sim, dice):
    """One random edit or command, around a corner where eight chunks meet."""
    x, y, z = (dice.randrange(-5, 5) for _ in range(3))
    number = dice.randrange(10**6)
    match dice.randrange(14):
        case 0:
            sim.apply(AddPanel(f"p{number}", dice.choice(RULES), {"size": "19x13"}))
        case 1:
            Console(sim).run(f"summon walker {x} 6 {z}")
        case 2:
            sim.set_gamerule("water_delay", dice.randrange(1, 9))
        case 3:
            sim.fill((x, y, z), (x + 2, y + 1, z + 2), dice.choice(BLOCKS))
        case 4:
            kind = dice.choice(["powder", "liquid", "gas"])
            Console(sim).run(f"material add m{number} {kind}")
            sim.fill((x, 3, z), (x + 1, 5, z + 1), f"m{number}")
        case 5:
            a, b, c = dice.sample(["sand", "oil", "planks", "finite_water", "steam"], 3)
            Console(sim).run(f"rule add {a} + {b} -> {c} chance 0.{dice.randrange(1, 9)}")
        case _:
            sim.set((x, y, z), dice.choice(BLOCKS))
    sim.tick(dice.randrange(6))


@pytest.mark.parametrize("seed", range(10))
def test_saving_and_loading_at_random_ticks_is_like_never_stopping(path, seed):
    unbroken, resumed, stops = (
        Simulation("flat", seed),
        Simulation("flat", seed),
        random.Random(seed),
    )
    for step in range(40):
        for sim in (unbroken, resumed):
            meddle(sim, random.Random(seed * 100 + step))
        if stops.random() < 0.2:
            save(resumed, path)
            resumed = load(path) if stops.random() < 0.7 else resumed
            assert resumed.digest() == unbroken.digest()
    for sim in (unbroken, resumed):
        sim.tick(30)
    assert resumed.digest() == unbroken.digest()


@pytest.mark.parametrize("seed", range(6))
def test_any_copy_saves_to_any_file_after_rewinds_and_undos(tmp_path, seed):
    dice, paths = random.Random(seed), [tmp_path / "a", tmp_path / "b"]
    sims = [Simulation("flat")]
    for _ in range(40):
        sim, path = dice.choice(sims), dice.choice(paths)
        sim.set((dice.randrange(-99, 99), 3, 0), dice.choice(["stone", "log[axis=x]", "water"]))
        sim.tick(2)
        match dice.randrange(5):
            case 0:
                sim.undo()
            case 1:
                sim.back(dice.randrange(sim.ticks_kept + 1))
            case 2:
                sims.append(sim.copy())
        save(sim, path)
        assert load(path).digest() == sim.digest()
        if dice.random() < 0.2:
            sims.append(load(path))


def test_a_waterfall_saved_40_ticks_in_ends_as_an_unbroken_one(path):
    sim = waterfall(40)
    save(sim, path)
    resumed = load(path)
    assert resumed.booked == sim.booked > 0
    assert resumed.settle() == sim.settle()
    assert resumed.digest() == sim.digest()
    assert resumed.count("water", (-9, 0, -9), (9, 0, 9)) > 100


def test_the_player_and_the_clock_are_kept(path):
    sim = Simulation("flat", -(2**63))
    for line in ("tp 29999999 70 -5 90 -30", "give obsidian", "tick freeze", "tick rate 2.5"):
        Console(sim).run(line)
    sim.player.tally["kelp"] = 3
    sim.set((30_000_000, 319, -30_000_000), "stone")
    save(sim, str(path))
    loaded = load(str(path))
    assert (loaded.player, loaded.clock, loaded.seed) == (sim.player, sim.clock, sim.seed)
    assert loaded.get((30_000_000, 319, -30_000_000)) == "stone"


def test_reading_and_saving_leave_the_digest_alone(path):
    sim = waterfall()
    digest = sim.digest()
    sim.read((500, -64, 0), (600, 10, 40))
    save(sim, path)
    loaded = load(path)
    loaded.read((-600, -64, 0), (600, 10, 0))
    save(loaded, path)
    assert {sim.digest(), loaded.digest(), load(path).digest()} == {digest}


def test_putting_the_land_back_after_loading_gives_the_untouched_digest(path):
    sim = Simulation("flat")
    sim.set((0, -1, 0), "stone")
    save(sim, path)
    loaded = load(path)
    loaded.set((0, -1, 0), "grass_block")
    assert loaded.digest() == Simulation("flat").digest()


def test_an_id_that_changes_its_meaning_is_saved_by_its_new_name(path):
    sim = Simulation()
    for axis in "xz":
        sim.fill((0, 0, 0), (31, 31, 31), f"log[axis={axis}]")
        save(sim, path)
        assert load(path).get((5, 5, 5)) == f"log[axis={axis}]"
        sim.undo()
    save(sim, path)
    assert load(path).get((5, 5, 5)) == "air"


def test_a_save_after_adopting_a_copy(path):
    sim = waterfall()
    twin = sim.copy()
    sim.set((99, 0, 0), "stone")
    save(sim, path)
    twin.set((-99, 0, 0), "bricks")
    sim.adopt(twin)
    save(sim, path)
    assert [load(path).get((x, 0, 0)) for x in (-99, 99)] == ["bricks", "air"]


def test_a_loaded_world_still_reads_what_later_saves_overwrote(path):
    original = large_world()
    save(original, path)
    unread, editor = load(path), load(path)
    scatter(editor, (0, 0, 0), (64, 32, 32), seed=1)
    save(editor, path)
    save(Simulation(), path)
    assert path.stat().st_size < 50_000
    assert unread.digest() == original.digest()
    editor.undo()
    save(editor, path)
    assert load(path).digest() == original.digest()


def test_reads_on_another_thread_are_right_while_saves_go_on(path):
    original = large_world()
    save(original, path)
    expected, editor = original.digest(), load(path)
    readers = [load(path) for _ in range(12)]
    with ThreadPoolExecutor(1) as pool:
        digests = pool.map(Simulation.digest, readers)
        for seed in range(1, 4):
            save(scatter(editor, (0, 0, 0), (128, 32, 96), seed), path)
        assert set(digests) == {expected}


def test_a_loaded_world_saved_elsewhere_needs_nothing_of_its_old_file(path, tmp_path):
    sim = large_world()
    save(sim, path)
    save(load(path), tmp_path / "other")
    path.unlink()
    assert load(tmp_path / "other").digest() == sim.digest()


def test_a_finished_save_is_one_file_that_can_be_copied(path, tmp_path):
    save(waterfall(), path)
    sim = load(path)
    sim.tick(9)
    save(sim, path)
    assert list(tmp_path.iterdir()) == [path]
    assert load(shutil.copy(path, tmp_path / "copy")).digest() == sim.digest()
    assert not is_free(path)


def test_a_pickle_of_a_loaded_world_needs_no_file(path):
    sim = large_world()
    save(sim, path)
    pickled = pickle.dumps(load(path))
    path.unlink()
    twin = pickle.loads(pickled)
    save(twin, path)
    assert twin.digest() == load(path).digest() == sim.digest()


def test_land_that_was_seen_outlasts_a_change_of_generator(path, monkeypatch):
    sim = waterfall()
    sim.get((5000, -1, 5000))
    save(sim, path)
    save(load(path), other := path.with_name("other"))
    digest = sim.digest()
    monkeypatch.setattr(Flat, "blocks", lambda self, chunk: 2)
    for loaded in (load(path), load(other)):
        assert loaded.get((5000, -1, 5000)) == "grass_block"
        assert loaded.get((9000, -1, 5000)) == "stone"
        assert loaded.digest() == digest


def calls(monkeypatch, owner, name):
    """A list that gathers the first argument of each call of a method."""
    seen, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: (seen.append(args[1]), method(*args))[1])
    return seen


@pytest.mark.parametrize("reload", [False, True])
def test_a_save_and_a_load_touch_as_few_records_in_a_larger_world(tmp_path, monkeypatch, reload):
    read, written = calls(monkeypatch, Rows, "fetch"), calls(monkeypatch, Rows, "replace")
    costs = []
    for count in (30, 300):
        sim, path = large_world(), tmp_path / str(count)
        for step in range(count):
            sim.set((step * 100, 40, step * -70), "stone", update=False)
        sim.set((1, 1, 1), "bedrock", update=False)
        save(sim, path)
        read.clear()
        written.clear()
        sim = load(path) if reload else sim
        sim.set((1, 1, 1), "obsidian", update=False)
        save(sim, path)
        costs.append((len(read), len(written)))
    assert costs[0] == costs[1]
    assert [name for name in written if name[-1] != "/"] == ["/chunks/" + "0,0/" * 5 + "0,0,0"]


def test_a_save_leaves_no_records_behind(path, tmp_path):
    sim = Simulation()
    save(sim, path)
    before = rows(path)
    sim.apply(AddPanel("life", "B3/S23"))
    save(sim, path)
    sim.undo()
    save(sim, path)
    assert rows(path) == before


def test_a_world_is_held_while_it_is_loaded_and_no_longer(path):
    sim = waterfall()
    save(sim, path)
    assert is_free(path)
    loaded = load(path)
    for step in range(30):
        meddle(loaded, random.Random(step))
    loaded.undo()
    twin = loaded.copy()
    del loaded
    assert not is_free(path)
    del twin
    assert is_free(path)


def test_autosave_saves_the_moment_it_was_called_at_and_does_not_wait(path, monkeypatch):
    sim, go_on, write = waterfall(), threading.Event(), autosave.save_snapshot
    monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0)
    monkeypatch.setattr(
        autosave, "save_snapshot", lambda *a, **k: go_on.wait(20) and write(*a, **k)
    )
    own, digest = WorldSaver(path), sim.digest()
    own.autosave(sim)
    sim.apply(SetBlock(BlockPos(0, 5, 0), BlockState("stone")))
    sim.tick(30)
    own.autosave(sim)
    assert not path.exists()
    go_on.set()
    own.close()
    assert load(path).digest() == digest
    assert is_free(path)


def test_a_failed_autosave_is_reported_and_the_next_save_works(tmp_path, monkeypatch):
    monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0)
    sim, own = waterfall(), WorldSaver(path := tmp_path / "unplugged" / "a.world")
    own.autosave(sim)
    with pytest.raises(WorldFileError):
        own.save(sim)  # It also waits for the autosave.
    with pytest.raises(WorldFileError, match=r"Cannot save .*(No such file|not found|cannot find)"):
        own.autosave(sim)
    path.parent.mkdir()
    own.save(sim)
    own.close()
    assert load(path).digest() == sim.digest()


def test_a_new_world_does_not_replace_one_that_appeared_meanwhile(path):
    own = WorldSaver(path)
    save(waterfall(), path)
    with pytest.raises(WorldFileError, match="another process"):
        own.save(Simulation())
    assert load(path).time == 40
