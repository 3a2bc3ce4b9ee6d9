"""The window and the terminal console open a damaged world, repair it, say so, and go on saving."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from game import RefusalError, Simulation, WorldFileError, load, save
from game.storage import autosave
from game.storage.autosave import WorldSaver
from game.storage.catalogue import own_world
from game.storage.records.database import Rows
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, chunk_name
from game.view.worlds.saved_world import SavedWorld
from tests.storage.helpers import flip, is_free, large_world, rows, ruin, tidecell, waterfall

pytestmark = pytest.mark.usefixtures("own_data_folder")
FAR, BUILT = chunk_name(UNTOUCHED, (26, -1, 0)), chunk_name(EDITED, (3, 0, 2))


@pytest.fixture
def world(path):
    sim = large_world()
    sim.get((850, -1, 0))
    save(sim, path)
    return path


def aside(path):
    return path.with_name(f"{path.name}.damaged")


def told(own):
    return "\n".join(messages.text for messages in own.take_messages())


def test_a_flip_in_far_land_stops_no_save_and_no_visit(world, monkeypatch):
    monkeypatch.chdir(world.parent)
    flip(world, world.read_bytes().index(FAR.encode() + b"\x78") + len(FAR) + 9)
    damaged = world.read_bytes()
    lines = (
        "fill 0 50 0 9 59 9 bricks\nsave\nsave copy.world\nblock 850 -1 0\nsetblock 0 60 0 glass"
    )
    result = tidecell("console", "--world", world, script=lines)
    assert (result.exit_code, "grass_block" in result.stdout) == (0, True)
    assert "Repaired in full: the untouched land from 832 -32 0 to 863 -1 31." in result.stderr
    assert "nothing was lost" in result.stderr
    assert aside(world).read_bytes() == damaged
    for file in (world, "copy.world"):
        assert load(file).count("bricks", (0, 50, 0), (9, 59, 9)) == 1000
    assert load(world).get((0, 60, 0)) == "glass"
    assert "damaged" not in tidecell("console", "--world", world).stderr


def test_any_flip_leaves_a_world_that_opens_and_is_saved(tmp_path):
    save(sim := waterfall(), good := tmp_path / "good")
    dice, size = random.Random(1), good.stat().st_size
    sim.set((70, 0, 0), "bricks")
    for at in [*range(0, 100, 2), *dice.sample(range(size), 30)]:
        (path := tmp_path / f"{at}.world").write_bytes(good.read_bytes())
        flip(path, at, dice.randrange(8))
        damaged, home = path.read_bytes(), SavedWorld(path)
        opened = home.open()
        opened.set((70, 0, 0), "bricks")
        home.close(opened)
        assert load(path).digest() == sim.digest(), at
        assert not home.take_messages() or aside(path).read_bytes() == damaged


@pytest.mark.parametrize("met_by", ["the tick", "the mesher", "a save"])
def test_damage_that_comes_in_mid_play_is_repaired_when_it_is_met(world, met_by, monkeypatch):
    monkeypatch.setattr("game.storage.backups.SHARE_OF_DISK", 0)
    own, expected = WorldSaver(world), large_world()
    sim = own.load()
    sim.set((0, 50, 0), "obsidian")
    own.save(sim)
    own.take_messages()
    ruin(world, BUILT)
    damaged = world.read_bytes()
    if met_by == "the tick":
        sim.set((100, 70, 70), "sand")
        sim.settle()
        assert sim.get((100, 0, 70)) == "sand"
    elif met_by == "the mesher":
        with ThreadPoolExecutor(1) as mesher:
            assert mesher.submit(sim.world.land.chunk, (3, 0, 2)).result().uniform == 0
    else:
        own.save(sim)
    assert own.is_due == (met_by != "a save")
    own.save(sim)
    assert "Lost: the blocks from 96 0 64 to 127 31 95." in told(own)
    assert (aside(world).read_bytes(), is_free(world)) == (damaged, False)
    assert sim.get((70, 5, 70)) == expected.get((70, 5, 70))
    sim.set((1, 50, 0), "obsidian")
    own.leave(sim)
    assert load(world).digest() == sim.digest()
    assert load(world).count("obsidian", (0, 50, 0), (1, 50, 0)) == 2


def test_what_was_built_comes_back_from_the_backup_of_the_last_visit(path):
    tidecell("console", "--world", path, script="fill 0 0 0 9 9 9 bricks")
    ruin(path, chunk_name(EDITED, (0, 0, 0)))
    result = tidecell("console", "--world", path, script="count bricks 0 0 0 9 9 9")
    assert result.stdout.startswith("1000 bricks")
    assert "nothing was lost" in result.stderr


@pytest.mark.parametrize("size", [0, 9000])
def test_a_blank_file_that_has_backups_was_a_world(path, size):
    tidecell("console", "--world", path, script="fill 0 0 0 9 9 9 bricks")
    path.write_bytes(bytes(size))
    result = tidecell("console", "--world", path, script="count bricks 0 0 0 9 9 9")
    assert result.stdout.startswith("1000 bricks")
    assert "From the backup of" in result.stderr


def test_a_second_damaged_file_does_not_replace_the_first(path):
    save(waterfall(), path)
    kept = []
    for name in ("/player", "/clock"):
        ruin(path, name)
        kept.append(path.read_bytes())
        assert tidecell("console", "--world", path).exit_code == 0
    assert [one.read_bytes() for one in sorted(path.parent.glob("*.damaged*"))] == kept


def test_a_damaged_file_stays_until_it_can_be_kept_aside(world, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    ruin(world, "/state/signs")
    ruin(world, "/player")
    damaged, own = world.read_bytes(), WorldSaver(world)
    with monkeypatch.context() as patch:
        patch.setattr("game.storage.world_file.WorldFile.copy_to", full)
        sim = own.load()
        with pytest.raises(WorldFileError, match="No space"):
            own.autosave(sim)
    assert "Lost: the player" in told(own)
    assert (world.read_bytes(), own.is_due) == (damaged, False)
    own.leave(sim)
    assert (aside(world).read_bytes(), load(world).digest()) == (damaged, sim.digest())


def test_a_large_whole_world_opens_before_its_chunks_are_read(world, monkeypatch):
    read, fetch = [], Rows.fetch
    monkeypatch.setattr(Rows, "fetch", lambda *args: (read.append(args[1]), fetch(*args))[1])
    monkeypatch.setattr(WorldSaver, "_check", lambda _: None)  # That runs on the saver's thread.
    own = WorldSaver(world)
    own.load()
    own.close()
    assert read
    assert not [name for name in read if name.startswith((EDITED, UNTOUCHED))]


def test_worlds_marks_damage_in_any_chunk(world):
    own_world().parent.mkdir(parents=True)
    ruin(world, FAR)
    world.rename(own_world())
    assert "home.world  is damaged" in tidecell("worlds").stdout


@pytest.mark.parametrize("step", ["SaveSnapshot.of", "write_parts"])
def test_too_little_memory_for_a_save_is_a_refusal(world, monkeypatch, step):
    def exhausted(*_):
        raise MemoryError

    own, before = WorldSaver(world), rows(world)
    sim = own.load()
    sim.set((0, 50, 0), "obsidian")
    monkeypatch.setattr(f"game.storage.saving.{step}", exhausted)
    for attempt in (lambda: save(sim, world), lambda: own.save(sim)):
        with pytest.raises(WorldFileError, match="not enough memory"):
            attempt()
    own.close()
    assert rows(world) == before


def test_too_little_memory_to_read_a_chunk_is_not_taken_for_damage(world, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    own = WorldSaver(world)
    sim = own.load()
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr("game.storage.records.stored_chunks._runs", exhausted)
        sim.get((100, 5, 70))
    own.leave(sim)
    assert (load(world).digest(), told(own)) == (large_world().digest(), "")


def test_a_world_that_cannot_be_trusted_replaces_no_save_and_no_backup(world, monkeypatch):
    def unsound(_):
        raise RefusalError("The world could not be put back.")

    own = WorldSaver(world)
    sim = own.load()
    own.save(sim)
    sim.set((0, 50, 0), "obsidian")
    files = {one: one.read_bytes() for one in world.parent.rglob("*.world")}
    monkeypatch.setattr(Simulation, "check_sound", unsound)
    monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0)
    own.autosave(sim)
    for attempt in (own.save, own.autosave, lambda sim: save(sim, world), own.leave):
        with pytest.raises(RefusalError, match="put back"):
            attempt(sim)
    assert {one: one.read_bytes() for one in world.parent.rglob("*.world")} == files
