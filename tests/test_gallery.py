"""The gallery: every exhibit is there, keeps to itself, and can be put back."""

import pickle
import re
from functools import cache
from itertools import product

import numpy as np
import pytest

import worldgen
from game import CommandError, Console, RefusalError, Simulation, load, save
from game.console.commands.blocks.gallery import GROUNDS
from game.sim.coords import Box
from game.sim.physics import movement
from game.sim.physics.raycast import target
from tests.cli.helpers import python
from worldgen.hills.gallery_terrain import BACK, LAWN, QUAY, SIDE

SEEDS = [0, 1, 7, -(2**63), 2**63 - 1]
BUILT = Box.between((-64, 40, -64), (63, 100, 63))
PEN = (-31, 65, 0), (-21, 66, 8)

# The only blocks that each sign's command may leave changed. The other signs change none.
EXHIBITS = {
    "welcome": ((-1, 70, 16), (1, 70, 18)),
    "fountain": ((-2, 65, -5), (2, 69, -1)),
    "pools": ((13, 64, -5), (29, 64, 1)),
    "kelp": ((45, 66, -7), (47, 70, -1)),
    "cobblestone": ((46, 66, 5), (46, 66, 5)),
    "waterfall": ((30, 65, -19), (30, 76, -18)),
    "flask": ((46, 64, 37), (50, 71, 41)),
    "u_tube": ((34, 66, 39), (38, 72, 39)),
    "hourglass": ((22, 66, 39), (28, 74, 39)),
    "acid": ((16, 66, 31), (18, 69, 33)),
    "gunpowder": ((30, 65, 25), (39, 65, 27)),
    "vines": ((52, 65, 20), (52, 71, 30)),
    "whiskey": ((18, 66, 13), (21, 66, 15)),
    "tank": ((28, 65, 13), (36, 71, 13)),
}
PANELS = {
    "rule30": ("W30", "200x100"),
    "rule90": ("W90", "200x100"),
    "life": ("B3/S23", "75x75"),
    "torus": ("B3/S23", "96x96"),
    "gun": ("B3/S23", "64x48"),
    "sketch": ("B3/S23", "24x16"),
    "ant": ("ant", "120x120"),
    "forest": ("forest_fire", "75x75"),
    "turing": ("turing", "96x96"),
    "sand": ("sand", "64x64"),
    "jitter": ("walk style=jitter", "600x600"),
    "held": ("walk style=held", "600x600"),
    "free": ("walk style=free", "600x600"),
    "epidemic": ("epidemic", "100x100"),
    "tank": ("slice", "9x7"),
}
SIGNS = sorted({*EXHIBITS, *PANELS, "walks", "walkers"} - {"jitter", "held", "free"})


@cache
def built(seed):
    return Simulation("gallery", seed)


def gallery(seed=0):
    return Console(built(seed).copy())


def run(console, lines):
    for line in lines.strip().splitlines():
        console.run(line)


def strays(sim, boxes):
    """The cells that are not as they were built, leaving aside those in some boxes."""
    changed = np.argwhere(sim.world.read(BUILT) != built(sim.seed).world.read(BUILT)) + BUILT.low
    boxes = [Box.between(*corners) for corners in boxes]
    return [cell for cell in changed.tolist() if not any(box.holds(cell) for box in boxes)]


def walkers_are_penned(sim):
    names, looks, positions, *_ = sim.entities.sprites()
    walkers = positions[looks == names.index("walker")]
    return len(walkers) and ((PEN[0] <= walkers) & (walkers <= PEN[1])).all()


def to_be_seen(sim, name):
    """What the reader of a sign looks at."""
    if name in EXHIBITS:
        return sim.read(*EXHIBITS[name]).blocks.tolist()
    if name == "walkers":
        return sim.entities.counts()
    return sim.panels["free" if name == "walks" else name].automaton.cells.tolist()


def test_a_new_gallery_is_at_rest_and_has_no_history():
    sim = Simulation("gallery")
    assert (sim.time, sim.ticks_kept, sim.settled, list(sim.events.latest)) == (0, 0, True, [])
    assert sim.digest() == built(0).digest()
    with pytest.raises(RefusalError, match="nothing to undo"):
        sim.undo()


def test_the_whole_floor_of_the_basin_is_in_reach_from_the_spawn():
    console = gallery()
    sim, where = console.sim, " ".join(map(str, console.sim.player.position))
    for x, z in product((-1, 0, 1), (16, 17)):  # the rim hides the nearest row
        console.run(f"tp {where} facing {x + 0.5} 70 {z + 0.5}")
        assert target(sim.world, sim.player.eyes, sim.player.look).block == (x, 69, z)


def test_panel_list_shows_every_panel_with_its_rule():
    result = python("-m", "game", "run", "-", "--terrain", "gallery", input="panel list\n")
    listed = dict(line.split(": ", 1) for line in result.stdout.splitlines())
    assert listed.keys() == PANELS.keys()
    for name, (rule, size) in PANELS.items():
        assert listed[name].startswith(rule) and size in listed[name]


def test_every_exhibit_has_a_sign_of_two_or_three_sentences():
    signs = built(0).signs
    assert sorted(signs) == SIGNS
    for sign in signs.values():
        assert len(re.findall(r"\.(?: |$)", sign.text)) in (2, 3), sign.name
        assert built(0).count("air", sign.position, sign.position.offset(0, 2, 0)) == 3, sign.name


@pytest.mark.parametrize("name", SIGNS)
def test_a_signs_command_changes_its_own_exhibit_and_no_other(name):
    console = gallery()
    sim, untried = console.sim, gallery().sim
    run(console, f"tp 5000 200 -300\n{sim.signs[name].command}")
    sim.tick(10)
    untried.tick(10)
    assert to_be_seen(sim, name) != to_be_seen(untried, name)
    sim.settle(2000)
    assert strays(sim, [EXHIBITS[name]] if name in EXHIBITS else []) == []
    assert sim.gamerules == untried.gamerules


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("pools", ["water 18 64 -5 19 64 1 14", "water 13 64 -5 29 64 1 14"]),
        ("kelp", ["air 45 66 -7 47 70 -1 0", "wet_sponge 45 66 -7 47 70 -1 1"]),
        ("cobblestone", ["cobblestone 46 66 5 46 66 5 1"]),
        ("fountain", ["water -5 65 -8 5 70 2 0"]),
        ("flask", ["#hot 46 64 37 50 65 41 0", "stone 46 64 37 50 65 41 15"]),
        ("u_tube", ["finite_water 34 68 39 35 68 39 2"]),
        ("hourglass", ["sand 22 66 39 28 69 39 15"]),
        ("acid", ["gravel 16 66 31 18 69 33 0", "acid[amount=64] 16 67 31 18 69 33 0"]),
        ("gunpowder", ["gunpowder 26 65 22 43 65 30 0"]),
        ("vines", ["vine 52 65 20 52 71 30 0"]),
        ("whiskey", ["whiskey 18 65 13 21 66 15 0", "finite_water 18 65 13 21 66 15 12"]),
    ],
)
def test_an_exhibit_does_what_its_sign_says(name, outcome):
    console = gallery()
    run(console, f"{console.sim.signs[name].command}\ntick step 5\ntick settle")
    for count in outcome:
        console.run(f"assert count {count}")


LONG_WAITS = pytest.mark.parametrize("ticks", [1500, pytest.param(5000, marks=pytest.mark.slow)])


@LONG_WAITS
def test_left_alone_it_keeps_its_blocks_and_its_panels_live_on(ticks):
    sim = gallery().sim
    sim.tick(ticks)
    assert strays(sim, []) == [] and walkers_are_penned(sim)
    before = {name: to_be_seen(sim, name) for name in ("gun", "sketch", "sand", "rule90", "ant")}
    sim.tick(21)
    assert [name for name in before if to_be_seen(sim, name) == before[name]] == []
    assert sim.panels["epidemic"].automaton.populations[1] > 0
    assert sim.panels["sketch"].automaton.population == 15


def test_nothing_leaks_or_burns_down_after_every_command_was_tried_twice():
    console = gallery(7)
    for sign in 2 * list(console.sim.signs.values()):
        run(console, f"{sign.command}\ntick step 7")
    console.sim.tick(5000)
    assert strays(console.sim, EXHIBITS.values()) == []
    assert console.sim.settled and walkers_are_penned(console.sim)
    assert console.sim.panels["turing"].automaton.population > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_every_seed_has_the_same_grounds_on_a_shore_at_rest(seed):
    sim, lawn = gallery(seed).sim, ((-SIDE, LAWN, QUAY), (SIDE, LAWN + 30, BACK))
    assert np.array_equal(sim.read(*lawn).blocks, built(0).read(*lawn).blocks)
    assert sim.count("water", (-SIDE, 62, -120), (SIDE, 62, -65)) == (2 * SIDE + 1) * 56
    start = sim.player.position
    for _ in range(10):
        movement.step(sim.player, sim.world, movement.Controls())
    assert sim.player.position == start and sim.player.on_ground


def test_beyond_the_bay_the_land_is_the_seeds_hills():
    bay, hills = (worldgen.create(name, 7) for name in ("gallery", "hills"))
    for chunk in [(6, 2, 0), (0, 1, 4), (0, 1, -8), (-900, 1, 40)]:
        assert np.array_equal(bay.blocks(chunk), hills.blocks(chunk))


HAVOC = """
panel remove gun
panel rule life highlife
panel add mine seeds at=0,70,0
rule reset in epidemic
rule add in forest_fire tree -> empty
rule add quartz_block -> sand chance 0.01
rule remove 1
gamerule water_reach 2
sign remove welcome
sign add mine 0 70 0 north Mine
kill walker
summon walker 0 80 0 count=5
fill -20 80 -20 40 80 30 water
fill -48 67 -14 -48 67 21 fire
fill 20 66 20 50 67 38 acid
fill 44 60 30 52 64 41 finite_water
fill 33 66 38 39 70 41 oil
tick step 60
"""


def test_the_gallery_command_undoes_any_havoc_in_one_step():
    console = gallery()
    sim, new = console.sim, built(0)
    run(console, HAVOC)
    spoilt = sim.digest()
    console.run("gallery")
    renewed = sim.digest()
    console.run("undo")
    assert sim.digest() == spoilt
    console.run("redo")
    assert sim.digest() == renewed
    data, arrays = sim.state.dump()
    new_data, new_arrays = new.state.dump()
    assert data | {"time": 0, "growth": new_data["growth"]} == new_data
    for name in new_arrays.keys() - {"bookings", "awake"}:
        assert np.array_equal(arrays[name], new_arrays[name]), name
    sim.settle(2000)
    assert np.array_equal(sim.world.read(GROUNDS), new.world.read(GROUNDS))


def test_the_gallery_command_keeps_what_is_outside_and_frees_a_buried_player():
    console = gallery()
    run(
        console,
        """
        setblock 64 200 0 gold_block
        panel add far life at=64,200,0
        sign add far 64 201 0 north Far
        summon walker 200 200 0
        fill -1 65 17 1 66 19 air
        tp 0 65 18
        gallery
        assert block 64 200 0 gold_block
        """,
    )
    sim = console.sim
    assert "far" in sim.panels and "far" in sim.signs
    assert len(sim.entities) == len(built(0).entities) + 1
    assert sim.player.position == built(0).player.position


def test_a_flood_that_had_left_the_grounds_drains_away():
    console = gallery()
    run(console, "fill 50 200 -9 75 201 9 stone\nfill 51 201 -8 74 201 8 air")
    run(console, "setblock 62 201 0 water\ntick settle")
    assert console.sim.count("water", (64, 201, -9), (75, 201, 9)) > 0
    run(console, "gallery\ntick settle\nassert count water 64 201 -9 75 201 9 0")


def test_other_terrains_have_no_gallery_to_put_back():
    with pytest.raises(CommandError, match="has no gallery"):
        Console(Simulation("flat")).run("gallery")


def test_a_gallery_survives_a_pickle_and_a_world_file(tmp_path):
    console = gallery(7)
    run(console, "sign remove ant\nsetblock 0 69 -3 air\ntick step 12")
    save(console.sim, tmp_path / "own.world")
    sims = [console.sim, pickle.loads(pickle.dumps(console.sim)), load(tmp_path / "own.world")]
    for line in ("tick step 20", "gallery", "tick step 20"):
        for sim in sims:
            Console(sim).run(line)
        assert len({sim.digest() for sim in sims}) == 1, line
    assert strays(sims[2], []) == []


def test_an_export_from_an_old_gallery_does_not_tick_through_its_whole_past(tmp_path):
    sim = gallery().sim
    sim.state.time = 10**8
    console = Console(Simulation.resume(sim.state, sim.player, sim.clock), folder=tmp_path)
    run(console, "setblock 0 70 17 water\ntick step 30\nexport test test_old.tide")
    assert "assert block 0 70 17 water" in (tmp_path / "test_old.tide").read_text()


def test_play_in_the_gallery_exports_as_a_short_test(tmp_path):
    console = Console(built(7).copy(), folder=tmp_path)
    run(console, "setblock 25 70 39 air\ntick step 9\ngallery\nsetblock 0 70 17 water")
    run(console, "tick step 30\nexport test test_basin.tide")
    text = (tmp_path / "test_basin.tide").read_text()
    assert "# terrain: gallery, seed 7" in text and "assert block 0 70 17 water" in text
    assert len(text.splitlines()) < 60
    assert python("-m", "game", "run", tmp_path / "test_basin.tide").returncode == 0
