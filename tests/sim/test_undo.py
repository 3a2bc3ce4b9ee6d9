"""Undo takes back the last edit and no other, and only the player's own edits end the future."""

import random

import numpy as np
import pytest

from game import BlockPos, CommandError, Console, RefusalError, Simulation, load, save
from game.sim.actions.blocks import Paste
from game.sim.actions.entities import PickUp
from game.sim.blocks import BlockState
from game.sim.history import snapshots, undo_points


def played(*lines, terrain="flat"):
    console = Console(Simulation(terrain))
    for line in lines:
        console.run(line)
    return console


@pytest.fixture
def tiny_history(monkeypatch):
    monkeypatch.setattr(snapshots, "MEMORY", 2**17)
    monkeypatch.setattr(snapshots, "SPAN", 120)
    monkeypatch.setattr(snapshots, "_LEAST_WORK", 3000)
    monkeypatch.setattr(snapshots, "_CHUNK_WORK", 1)


def test_picking_up_an_item_again_after_a_rewind_keeps_the_future():
    sim = played(
        "setblock 5 0 0 bricks",
        "setblock 5 0 0 air destroy",
        "tick step 100",
        "fill 10 0 10 19 9 19 bricks",
        "tp 5 0 0",
        "tick step 5",
    ).sim
    assert sim.pick_up_items() == {"bricks": 1}
    sim.back(60)
    assert sim.pick_up_items() == {"bricks": 1}
    sim.tick(60)
    assert (sim.count("bricks", (10, 0, 10), (19, 9, 19)), len(sim.entities)) == (1000, 0)


def test_a_panel_too_large_for_the_history_is_undone_and_then_the_edit_before_it():
    bricks = "fill 20 0 20 29 9 29 bricks", "tick step 20"
    console = played(*bricks, "panel add big turing size=4096x4096 rate=1", "tick step 20")
    assert console.run("undo").startswith("Undid panel add big")
    assert console.sim.digest() == played(*bricks, "tick step 20").sim.digest()
    console.run("undo")
    assert console.sim.digest() == played("tick step 40").sim.digest()


@pytest.mark.parametrize("edit", ["panel remove sketch", "gallery"])
def test_an_old_edit_in_the_gallery_is_undone_whole(edit, monkeypatch):
    monkeypatch.setattr(snapshots, "SPAN", 120)
    own = (
        "fill 0 30 0 3 33 3 bricks",
        "panel add mine life at=0,40,0",
        'sign add mine 0 35 0 north "Mine"',
        "rule add bricks + water -> gold_block + _",
    )
    console = played(*own, edit, "tick step 300", terrain="gallery")
    assert console.sim.ticks_kept < 300
    assert console.run("undo") == f"Undid {edit}."
    assert console.sim.digest() == played(*own, "tick step 300", terrain="gallery").sim.digest()


def test_a_paste_larger_than_the_history_is_undone_and_redone(tiny_history):
    sim, rocks = Simulation("hills"), (BlockState("stone"), BlockState("bricks"))
    cells = np.random.default_rng(0).integers(2, size=(128, 96, 128), dtype=np.uint16)
    sim.apply(Paste(BlockPos(0, 100, 0), cells, rocks))
    sim.tick(100)
    pasted = sim.digest()
    assert sim.history.timeline.nbytes > snapshots.MEMORY
    sim.undo()
    assert not list(sim.world.altered_chunks())
    sim.redo()
    assert sim.digest() == pasted


def test_an_old_sponge_gives_back_its_water():
    pool = "fill -4 -3 -4 4 -1 4 water", "gamerule water_source_conversion false", "tick settle"
    wait = [f"tick step {snapshots.SPAN}"] * 3
    console = played(*pool, "setblock 0 -1 0 sponge", *wait, "undo")
    assert console.sim.digest() == played(*pool, *wait).sim.digest()


def test_an_edit_that_cannot_be_undone_is_named_and_no_other_is_taken(tiny_history, monkeypatch):
    monkeypatch.setattr(undo_points, "MOST_LAST_EDIT", 2**15)
    console = played("setblock 0 9 0 glass")
    with console.sim.one_step():
        for x in range(500):
            console.sim.set((x, 0, 0), "bricks")
    console.run("tick step 500")
    before = console.sim.digest()
    for _ in range(2):
        with pytest.raises(CommandError, match="Cannot undo the last edit, setblock 0 0 0 bricks"):
            console.run("undo")
    assert console.sim.digest() == before


def test_a_stroke_that_goes_on_after_an_undo_is_a_step_of_its_own():
    sim = Simulation()
    for x, block in enumerate(["stone", "glass"]):
        paste = Paste(BlockPos(x, 0, 0), np.zeros((1, 1, 1), np.uint16), (BlockState(block),))
        sim.apply(paste, merge=True)
        sim.undo()
    sim.redo()
    assert (sim.get((0, 0, 0)), sim.get((1, 0, 0))) == ("air", "glass")


def test_the_world_before_a_rewind_is_offered_until_its_edits_are_passed_or_cut_off():
    console, discarded = played("tick step 10", "setblock 0 0 0 bricks", "tick step 10"), []
    sim, built = console.sim, console.sim.digest()
    sim.on_discard = lambda state, reason: discarded.append((state.digest(), reason))
    sim.back(5)
    assert sim.future is None
    sim.tick(5)
    sim.back(12)
    future = sim.future
    sim.back(3)
    assert sim.future is future and future.digest() == built
    with pytest.raises(RefusalError):
        sim.place((0, 50, 0), "kelp")
    assert sim.future is future and not discarded
    sim.tick(15)
    assert sim.future is None
    sim.back(15)
    sim.set((1, 0, 0), "glass")
    assert (sim.future, discarded) == (None, [(built, "rewind")])


class PlainReplay:
    """What a player has done, as a list. The world is always made again from its beginning."""

    def __init__(self):
        self.time = 0
        self.done = []  # of (tick, a console line or a picking up), the future included
        self.undone = []
        self.opened = 0  # how much had been done when the world was last opened

    @property
    def past(self):
        return [deed for deed in self.done if deed[0] <= self.time]

    @property
    def last_edit(self):
        lines = [deed for deed in self.past[self.opened :] if isinstance(deed[1], str)]
        return lines[-1] if lines else None

    def edit(self, line):
        self.done, self.undone = [*self.past, (self.time, line)], []

    def pick_up(self, action):
        self.done.insert(len(self.past), (self.time, action))

    def undo(self):
        edit, past = self.last_edit, self.past
        at = max(index for index, deed in enumerate(past) if deed is edit)
        self.undone.append((at, edit))
        self.done = past[:at] + past[at + 1 :]

    def redo(self):
        self.done = self.past
        self.done.insert(*self.undone.pop())

    def reopen(self):
        self.done, self.undone = self.past, []
        self.opened = len(self.done)

    def digest(self):
        console = Console(Simulation("flat"))
        for time, deed in self.past:
            console.sim.tick(time - console.sim.time)
            console.run(deed) if isinstance(deed, str) else console.sim.apply(deed)
        console.sim.tick(self.time - console.sim.time)
        return console.sim.digest()


def random_line(dice):
    a, b, c = (f"{dice.randint(-5, 5)} {dice.randint(-1, 4)} {dice.randint(-5, 5)}" for _ in "abc")
    block = dice.choice(["water", "lava", "sponge", "sand", "oil", "steam", "glass", "air", "goo"])
    name = dice.choice("ab")
    return dice.choice(
        [
            f"setblock {a} {block}",
            f"setblock {a} {block} destroy",
            f"fill {a} {b} {block}",
            f"fill {a} {b} bricks hollow",
            f"clone {a} {b} {c} move",
            f"schem load hut.schem {a}",
            "script two.tide",
            f"gamerule water_delay {dice.randint(1, 7)}",
            f"panel add {name} {dice.choice(['life', 'forest_fire'])} size=16x16",
            f"panel draw {name} 1 2,2..9,9",
            f"panel set {name} size=200x200 paused=true",
            f"panel remove {name}",
            f'sign add {name} {a} north "Here"',
            f"sign remove {name}",
            "material add goo liquid",
            "rule add glass + water -> sand + _ chance 0.1",
            "rule remove 1",
            "automaton add blink off=#000000 on=#ffffff",
            f"summon walker {a}",
            f"shoot {a} 1 0 0",
            "kill all",
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_edits_waits_undo_rewind_and_reload_is_a_plain_replay(
    seed, tiny_history, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    played("fill 0 0 0 3 3 3 cobblestone hollow", "schem save hut.schem 0 0 0 3 3 3")
    (tmp_path / "two.tide").write_text("setblock 2 3 2 water\ngamerule water_reach 3\n")
    dice, console, model = random.Random(seed), played(), PlainReplay()
    newest = None  # the edit made last, which can always be undone
    for number in range(90):
        sim, move = console.sim, dice.choice("eeeeeewwWuuurbbpl")
        if move == "e":
            try:
                console.run(line := random_line(dice))
            except CommandError:
                continue
            model.edit(line)
            newest = model.last_edit
        elif move in "wW":
            sim.tick(dice.randint(1, 9) if move == "w" else dice.randint(100, 300))
        elif move == "u":
            try:
                sim.undo()
                model.undo()
            except RefusalError as refusal:
                edit = model.last_edit
                assert edit is None or edit is not newest
                assert ("nothing to undo" if edit is None else "Cannot undo") in str(refusal)
        elif move == "r" and model.undone:
            sim.redo()
            model.redo()
        elif move == "b" and not model.undone:
            sim.back(dice.randint(0, sim.ticks_kept))
        elif move == "p" and not model.undone:
            sim.apply(action := PickUp((-9, -9, -9), (0, 9, 9)))
            model.pick_up(action)
        elif move == "l":
            save(sim, "a.world")
            console = Console(load("a.world"))
            model.reopen()
        model.time = sim.time
        if move in "ur" or number % 10 == 9:
            assert console.sim.digest() == model.digest()
