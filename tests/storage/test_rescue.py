"""`tidecell rescue`: damage costs only what was damaged, and the report says what that was."""

import json
import random
import shutil
import zlib

import pytest

from game import Console, Simulation, WorldFileError, load, save
from game.storage.backups import Backups
from game.storage.records.non_chunk_state import array_name
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, chunk_name
from tests.storage.helpers import flip, forging, rows, ruin, run_sql, scatter, tidecell, waterfall

PAGE = 4096
HUT, HUT_LAND = (chunk_name(folder, (1, 3, 0)) for folder in (EDITED, UNTOUCHED))
PLAY = """
fill 40 100 4 44 103 8 bricks hollow
material add slime liquid color=#55cc44
material add grit powder
rule add slime + grit -> gold_block
fill 0 120 0 2 122 2 slime
setblock 41 104 5 log[axis=x]
setblock 42 104 5 grit
setblock 10 110 10 water
gamerule sponge_capacity 99
sign add hello 40 104 4 north "Ebb" "Flow"
panel add life life size=64x48
panel add spots turing size=96x96
summon walker 42 105 6
tp 42 106 6
tick step 12
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The file of a world with something of every kind in it, and land that was only seen."""
    sim = scatter(Simulation("hills", 7), (-64, 96, 0), (64, 16, 32))
    for line in PLAY.splitlines():
        Console(sim).run(line)
    sim.read((-96, -64, -96), (95, 127, 95))
    save(sim, path := tmp_path_factory.mktemp("played") / "played.world")
    return path


@pytest.fixture
def world(played, path):
    return shutil.copy(played, path)


def contents(path):
    """Every record but the folders, decompressed."""
    found = {name: zlib.decompress(data) for name, data in rows(path).items() if name[-1] != "/"}
    return found | {"/palette": sorted(json.loads(found["/palette"]))}


def rescued(world):
    """What `rescue` prints, and the file that it writes. It must not change the damaged one."""
    before, out = world.read_bytes(), world.with_name("out.world")
    out.unlink(missing_ok=True)
    result = tidecell("rescue", world, out)
    assert result.exit_code == 0, result.stderr
    assert world.read_bytes() == before
    load(out).digest()
    return result.stdout, out


def changed(played, out):
    before, after = contents(played), contents(out)
    names = {name for name in before | after if before.get(name) != after.get(name)}
    # The cells of a Turing panel are only a picture of its chemicals, and are made again from them.
    return names - {name.replace("chemicals", "cells") for name in names if "chemicals" in name}


def cost_of_flip(played, world, at, bit):
    """The records that one flipped bit costs, which must be none but the one that it is in."""
    shutil.copy(played, world)
    flip(world, at, bit)
    said, out = rescued(world)
    lost, good = changed(played, out), played.read_bytes()
    assert len(lost) <= 1, (at, bit, lost)
    assert ("nothing was lost" in said) == (not lost), (at, bit, said)
    for name in lost:
        assert any(near in rows(played)[name] for near in (good[at:][:8], good[at - 7 :][:8]))
    return lost


@pytest.mark.parametrize("count", [25, pytest.param(100, marks=pytest.mark.slow)])
def test_every_random_flip_is_rescued_and_costs_at_most_its_record(played, world, count):
    dice, size = random.Random(12), played.stat().st_size
    flips = [(dice.randrange(size), dice.randrange(8)) for _ in range(count)]
    costly = [at for at, bit in flips if cost_of_flip(played, world, at, bit)]
    print(f"{len(costly)} of {count} flips cost their record; the others cost nothing")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A world of few pages that has each kind: interior, leaf, overflow, index and pointer map."""
    sim = scatter(waterfall(), (32, 0, 0), (32, 32, 32))
    sim.read((-96, -32, -64), (95, 31, 63))
    save(sim, path := tmp_path_factory.mktemp("small") / "small.world")
    return path


def test_a_flip_in_what_holds_the_records_together_costs_nothing(small, path):
    good, dice, stored = small.read_bytes(), random.Random(0), rows(small)
    large = chunk_name(EDITED, (1, 0, 0))
    places = [*range(16, 24), 0, 28, 31, 47, 52, 59, 60, 68, 100, 104, 108, PAGE - 9, 3 * PAGE - 9]
    places += [page + at for page in range(PAGE, len(good), PAGE) for at in (0, 3, 9)]
    for name in ("/", "/chunks/", "/palette", large):
        start = good.index(name.encode() + stored[name][:8])
        places += [*range(start - 8, start + 2), start + len(name) - 1]
    places += [good.index(stored[name]) + 9 for name in ("/", "/chunks/", "/state/")]
    start = good.index(stored[large][:64])
    link = next(at for at, byte in enumerate(stored[large]) if good[start + at] != byte)
    for at in [*places, start + link + 2, start + link + 3]:
        assert not cost_of_flip(small, path, at, dice.randrange(8)), at


def test_a_record_too_large_to_repair_is_named(played, world):
    flip(world, world.read_bytes().index(rows(world)[array_name("panels/spots/now/chemicals")][:9]))
    said, out = rescued(world)
    assert "Lost: the picture of the panel spots." in said
    assert changed(played, out) == {array_name("panels/spots/now/chemicals")}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (HUT, "Lost: the blocks from 32 96 0 to 63 127 31."),
        ("/player", "Lost: the player's place"),
        ("/state/gamerules", "Lost: the game rules."),
        ("/state/signs", "Lost: the signs."),
        ("/state/time", "Lost: the number of the tick."),
        ("/state/rules", "Lost: the player's rules."),
        ("/state/types", "Lost: what slime is like."),
        ("/arrays/bookings", "Lost: the motion of water"),
        ("/arrays/awake", "Lost: the motion of materials"),
        (array_name("entities/born"), "Lost: how items, walkers and pebbles were moving."),
        (array_name("panels/life/now/cells"), "Lost: the picture of the panel life."),
    ],
)
def test_a_ruined_record_costs_only_itself_and_is_named(played, world, name, words):
    ruin(world, name)
    said, out = rescued(world)
    assert words in said
    assert changed(played, out) == {name}


def test_any_other_ruined_part_costs_only_the_thing_that_it_is_part_of(played, world):
    for name in contents(played):
        if not name.startswith((EDITED, UNTOUCHED)):
            ruin(shutil.copy(played, world), name)
            said, out = rescued(world)
            lost = changed(played, out)
            assert "Lost: " in said or not lost, name
            if name != "/state/panels" and not name.endswith(("kind", "label", "position")):
                assert lost <= {name}
            assert all(one == name or "entities" in one or "panels" in one for one in lost)


@pytest.mark.parametrize(
    "name",
    ["/", "/chunks/", "/land/0,0/", "/state/", "/palette", "/generator", "/state/seed", HUT_LAND],
)
@pytest.mark.parametrize("harm", ["ruined", "deleted"])
def test_what_can_be_worked_out_again_costs_nothing(played, world, name, harm):
    if harm == "ruined":
        ruin(world, name)
    else:
        run_sql(world, "DELETE FROM records WHERE name = ?", name)
    said, out = rescued(world)
    assert ("is damaged" in said, "nothing was lost" in said) == (True, True)
    assert not changed(played, out)


def back_up(world):
    Backups(world).add("day", lambda path: shutil.copy(world, path))


def play_on(world, *lines):
    console = Console(load(world))
    for line in lines:
        console.run(line)
    save(console.sim, world)


def test_the_newest_backup_stands_in_for_what_is_lost(world):
    back_up(world)
    play_on(world, "setblock 50 110 9 obsidian")
    back_up(world)
    play_on(world, "setblock 51 110 9 glass", "setblock 99 110 9 glass")
    play_on(world, 'sign add later 41 104 4 north "Neap" "Spring"')
    for name in (HUT, "/state/signs", "/state/types", "/state/panels"):
        ruin(world, name)
    said, out = rescued(world)
    sim = load(out)
    assert [sim.get((x, 110, 9)) for x in (50, 51, 99)] == ["obsidian", "air", "glass"]
    assert (list(sim.signs), list(sim.panels)) == (["hello"], ["life", "spots"])
    assert sim.blocks.types["slime"].color == "#55cc44"
    # The backup's materials and panels have the right checksums, so they cost nothing.
    assert [line.rpartition(": ")[2] for line in said.splitlines() if "backup of" in line] == [
        "the blocks from 32 96 0 to 63 127 31.",
        "the signs.",
    ]


def test_the_backup_of_another_world_is_not_used(world):
    other = Simulation("hills", 8)
    other.set((50, 110, 9), "obsidian")
    Backups(world).add("day", lambda path: save(other, path))
    ruin(world, HUT)
    said, out = rescued(world)
    assert ("Lost: the blocks" in said, load(out).get((50, 110, 9))) == (True, "air")


def test_a_blank_page_costs_only_what_was_on_it(small, path):
    good, stored = small.read_bytes(), rows(small)
    for start in range(0, len(good), PAGE):
        path.write_bytes(bad := good[:start] + bytes(PAGE) + good[start + PAGE :])
        said, out = rescued(path)
        lost = changed(small, out)
        assert "Lost: " in said or not lost
        assert all(name.encode() + stored[name] not in bad for name in lost)


@pytest.mark.parametrize("pages", [2, 3, 8])
def test_a_blank_start_costs_only_what_was_there(played, world, pages):
    world.write_bytes(bad := bytes(pages * PAGE) + played.read_bytes()[pages * PAGE :])
    lost, stored = changed(played, rescued(world)[1]), rows(played)
    assert all(name.encode() + stored[name] not in bad for name in lost)


def test_a_start_of_nonsense_is_damage_if_the_file_has_backups(played, world):
    Backups(world).add("day", lambda path: shutil.copy(played, path))
    world.write_bytes(random.Random(0).randbytes(3 * PAGE) + played.read_bytes()[3 * PAGE :])
    assert not changed(played, rescued(world)[1])


def test_a_file_that_is_cut_short_gives_what_is_left_and_the_backup_the_rest(played, world):
    good = world.read_bytes()
    world.write_bytes(good[: len(good) // 2])
    said, out = rescued(world)
    assert "Lost: " in said
    assert load(out).count("bricks", (-64, 96, 0), (-1, 111, 31)) > 1000
    Backups(world).add("day", lambda path: path.write_bytes(good))
    for size in (50, PAGE, len(good) // 2):
        world.write_bytes(good[:size])
        assert not changed(played, rescued(world)[1])


@pytest.mark.parametrize(
    ("name", "record"), [(HUT, b"cheese\n\0\0\0\x80"), ("/player", b"{}"), ("/state/panels", b"7")]
)
def test_nonsense_with_the_right_checksum_is_damage_too(world, name, record):
    with forging(world) as revision:
        revision.write(name, record)
    assert "Lost: " in rescued(world)[0]


def test_a_whole_world_is_copied_and_no_file_is_replaced(played, world):
    said, out = rescued(world)
    assert ("not damaged" in said, changed(played, out)) == (True, set())
    for taken in (out, world):
        result = tidecell("rescue", world, taken)
        assert (result.exit_code, "exists" in result.stderr) == (2, True)


@pytest.mark.parametrize("version", [3, 4, 99])
def test_a_newer_world_and_what_is_no_world_are_refused(world, tmp_path, version):
    run_sql(world, f"PRAGMA user_version = {version}")
    (notes := tmp_path / "notes").write_text("Dear diary, " * 900)
    for file, words in ((world, "newer version"), (notes, "not a Tidecell world")):
        before = file.read_bytes()
        for command in (["rescue", file, tmp_path / "out"], ["console", "--world", file]):
            result = tidecell(*command)
            assert (result.exit_code, words in result.stderr) == (2, True)
        assert file.read_bytes() == before
    assert set(tmp_path.iterdir()) == {world, notes}


def test_load_still_raises_but_a_copy_can_be_saved(world, tmp_path):
    ruin(world, HUT)
    sim = load(world)
    sim.set((500, 150, 0), "obsidian")
    with pytest.warns(UserWarning, match="Lost: the blocks from 32 96 0"):
        save(sim, tmp_path / "copy")
    assert load(tmp_path / "copy").get((500, 150, 0)) == "obsidian"
    for attempt in (lambda: sim.get((40, 100, 4)), lambda: save(sim, world)):
        with pytest.raises(WorldFileError, match=r"damaged.*tidecell rescue"):
            attempt()
