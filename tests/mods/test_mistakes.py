"""A beginner's mistakes change nothing, freeze time and name their line."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from game import CommandError, Console, RefusalError, Simulation, mods
from game.automata import create
from game.console.errors import CancelledError
from game.console.jobs import Job
from game.sim.history import snapshots
from tests.mods.helpers import load_mod, write_mod
from tests.view.driver import until

HERE = 0, 0, 0
PUMP = """
@mods.block("pump")
class Pump:
    def on_place(self, world, at):
        world.schedule(at, 5)
    def on_tick(self, world, at):
        world.set(at.relative(Direction.UP), "glass"); world.data(at)["n"] = 1
        {}
"""
IN_HANDLERS = [
    ("1 / 0", 8, "ZeroDivisionError"),
    ("world.set(at, 'stoen')", 8, "Unknown block 'stoen'. Did you mean stone"),
    ("world.set((1.5, 0, 0), 'stone')", 8, "three whole numbers"),
    ("world.schedule(at, 0)", 8, "from 1 to 2047"),
    ("np.zeros(3)[7]", 8, "IndexError"),
    ("raise SystemExit", 8, "SystemExit"),
    ("self.on_tick(world, at)", 7, "calls itself again and again"),
    ("return 'water'", 6, "returns nothing"),
    ("world.data(at)['seen'] = {1, 2}", 6, "but no set"),
    ("world.data(at)[1] = 2", 6, "a key must be text"),
    ("world.data(at)['big'] = 'x' * 10**6", 6, "at most 64 KiB"),
    ("world.data((5, 5, 5))['n'] = 1", 6, "Only a mod's block keeps data"),
    ("at.relative('up')", 8, "as in Direction.UP"),
    (
        "while True:\n            try: __import__('time').sleep(0.01)\n            except: pass",
        None,
        "endless",
    ),
    ("while True: pass", 8, "endless loop"),
    ("while True: world.set((0, 9, 0), 'stone'); world.set((0, 9, 0), 'air')", 8, "endless loop"),
    ("while True:\n            try: world.get(at)\n            except: pass", None, "endless loop"),
]


@pytest.mark.parametrize(("wrong", "line", "message"), IN_HANDLERS)
def test_a_tick_is_put_back_and_the_game_goes_on_after_a_reload(
    sim, console, impatient, wrong, line, message
):
    path = load_mod(console.folder, PUMP.format(wrong))
    sim.set((9, 0, 9), "water")
    sim.set(HERE, "pump")
    expected = sim.copy()
    expected.tick(4)
    with pytest.raises(mods.ModError, match=f"^mine.py:{line or '.*'}: .*{message}"):
        sim.tick(20)
    assert (sim.time, sim.digest(), sim.clock.frozen) == (4, expected.digest(), True)
    write_mod(path, PUMP.format("pass"))
    assert "Time runs again" in console.run("reload")
    sim.tick()
    assert (sim.get((0, 1, 0)), sim.data(HERE), sim.clock.frozen) == ("glass", {"n": 1}, False)


OTHERS = [
    (
        "@mods.block('a')\nclass A:\n def on_place(s, w, at): w.nope",
        "fill 0 0 0 3 0 0 a",
        4,
        "nope",
    ),
    (
        "@mods.block('a')\nclass A:\n def on_place(s, w, at): w.set(at.offset(1, 0, 0), 'a')",
        "setblock 0 0 0 a",
        4,
        "512 deep",
    ),
    (
        "@mods.block('a')\nclass A:\n def on_place(s, w, at):\n"
        "  try: at.y or w.set(at.offset(0, 1, 0), 'a')\n  except: return\n  1 / (at.y - 1)",
        "setblock 0 0 0 a",
        7,
        "ZeroDivision",
    ),
    ("@mods.sponge_model('a')\ndef a(w, at): pass", "setblock 0 -1 0 sponge", 2, "must yield"),
    (
        "@mods.sponge_model('a')\ndef a(w, at):\n yield 1, -1, 0\n yield 'up'",
        "setblock 0 -1 0 sponge",
        5,
        "must yield positions, not 'up'",
    ),
    (
        "@mods.sponge_model('a')\ndef a(w, at):\n while True: yield 1, -1, 0",
        "setblock 0 -1 0 sponge",
        None,
        "endless",
    ),
    (
        "@mods.sponge_model('a')\ndef a(w, at): w.set(at, 'air')",
        "setblock 0 -1 0 sponge",
        3,
        "reads",
    ),
    ("@mods.command('a')\ndef a(c):\n c.run('tp 5 5 5'); c.sim.tick(9); [][0]", "a", 4, "Index"),
    (
        "@mods.command('a')\ndef a(c):\n return c.sim.fill((0, 0, 0), (1, 1, 1), 'sand')",
        "a",
        2,
        "text",
    ),
    ("@mods.command('a')\ndef a(c):\n while True: yield", "a", None, "endless"),
    ("@mods.command('a')\ndef a(c):\n c.sim.set((0, 0, 0), 'stoen')", "a", 4, "Unknown block"),
    ("@mods.command('a')\ndef a(c):\n while True: c.sim.tick()", "a", 4, "endless"),
    ("@mods.command('a')\ndef a(c):\n c.sim.tick(); yield\n c.nope", "a", 5, "nope"),
]


@pytest.mark.parametrize(("text", "command", "line", "message"), OTHERS)
def test_an_edit_is_put_back(sim, console, impatient, text, command, line, message):
    load_mod(console.folder, text)
    sim.fill((1, -1, 0), (5, -1, 0), "water")
    if "sponge_model" in text:
        sim.set_gamerule("sponge_model", "a")
    before = sim.digest(), sim.player.position
    with pytest.raises(CommandError, match=f"^mine.py:{line or '.*'}: .*{message}"):
        console.run(command)
    assert (sim.digest(), sim.player.position) == before and sim.clock.frozen


def test_blocks_that_update_each_other_for_ever_are_stopped(sim, monkeypatch):
    @mods.block("flip", properties={"on": [False, True]})
    class Flip:
        def on_update(self, world, at):
            world.set(at, f"flip[on={world.get(at) == 'flip[on=false]'}]")

    monkeypatch.setattr("game.sim.mods.calls.LONGEST_CHAIN", 500)
    sim.fill((0, 0, 5), (999, 0, 5), "flip", update=False)
    sim.fill((0, 0, 5), (999, 0, 5), "air")  # Many calls are in order if each has its own cause.
    sim.set(HERE, "flip")
    with pytest.raises(mods.ModError, match="updating each other for ever"):
        sim.set((1, 0, 0), "flip")
    assert sim.get((1, 0, 0)) == "air"


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("None", "returned None"),
        ("cells[1:]", r"the shape \(7, 8\)"),
        ("cells + 2", "states 0 to 1"),
        ("cells / 2", "whole number"),
        ("'on'", "2D array"),
        ("cells.fill(1) or 1 / 0", "ZeroDivision"),
    ],
)
def test_an_automaton_s_wrong_result_changes_nothing(sim, console, result, message):
    states = "{'off': 'white', 'on': 'black'}"
    load_mod(console.folder, f"@mods.automaton('a', {states})\ndef a(cells, r): return {result}")
    console.run("panel add p a size=8x8")
    alone, before = create("a", 8), sim.digest()
    cells = alone.cells.copy()
    for step in (sim.tick, alone.step):
        with pytest.raises(mods.ModError, match=f"mine.py:[23]: .*{message}"):
            step()
    assert sim.digest() == before and (alone.cells == cells).all() and not alone.generation


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("y < 0", "block names"),
        ("'rock'", "Unknown block"),
        ("['air'] * 5", "fits"),
        ("1 / 0", "Zero"),
    ],
)
def test_a_terrain_s_mistake_never_becomes_land(tmp_path, result, message):
    text = "@mods.terrain('a')\ndef a(x, y, z, seed): return 'stone' if x.max() < 99 else {}"
    path = load_mod(tmp_path, text.format(result))
    sim = Simulation("a")
    with pytest.raises(mods.ModError, match=f"mine.py:[23]: .*{message}"):
        sim.fill((0, 0, 0), (500, 40, 40), "glass")
    write_mod(path, text.replace("stone", "dirt").format("'dirt'"))
    Console(sim).run("reload")
    assert (sim.get(HERE), sim.get((500, 0, 0))) == ("stone", "dirt")


def test_a_command_s_refusal_is_no_mistake(sim, console):
    @mods.command("picky", mods.Maybe(mods.BLOCK))
    def picky(console, block):
        """Refuse."""
        console.sim.set(HERE, "stone")
        raise RefusalError("Not that one.", bad_word=block)

    with pytest.raises(CommandError, match=r"^Not that one\.$") as error:
        console.run("picky sand")
    assert (error.value.word, sim.get(HERE), sim.clock.frozen) == ("sand", "air", False)
    assert console.run("help picky") == "picky [BLOCK]\n  Refuse."


def test_an_endless_loop_is_stopped_on_any_thread(sim, tmp_path, impatient):
    load_mod(tmp_path, PUMP.format("while True: pass"))
    sim.set(HERE, "pump")
    with ThreadPoolExecutor(1) as threads, pytest.raises(mods.ModError, match="mine.py:8"):
        threads.submit(sim.tick, 5).result()


def test_the_player_can_cancel_a_slow_command_that_never_ends(console):
    has_begun = threading.Event()

    @mods.command("forever", slow=True)
    def forever(console):
        while True:
            has_begun.set()

    job = Job(console, "forever")
    assert has_begun.wait(60)
    job.cancel()
    until(lambda: job.done)
    with pytest.raises(CancelledError):
        job.finish()


@pytest.fixture
def forgetful():
    """A block that keeps a count of its own, and fails once that passes a limit."""

    @mods.block("tower")
    class Tower:
        height, limit = 0, 10**9

        def on_place(self, world, at):
            world.schedule(at, 1)

        def on_tick(self, world, at):
            Tower.height += 1
            assert Tower.height <= Tower.limit
            world.set(at.offset(0, Tower.height, 0), "glass")
            world.schedule(at, 1)

    return Tower


@pytest.mark.parametrize("line", ["tick back 3", "undo", "why 0 2 0", "export test a.tide"])
def test_a_mod_with_state_of_its_own_is_named_when_a_replay_differs(sim, console, forgetful, line):
    sim.set(HERE, "tower")
    sim.set((5, 0, 5), "stone")
    sim.tick(6)
    before = sim.digest()
    with pytest.raises(
        CommandError, match="the block tower of test_mistakes.py .* state of its own"
    ):
        console.run(line)
    assert sim.digest() == before


def test_an_automaton_with_state_of_its_own_is_named(sim, console):
    step = "def a(cells, random): return np.random.rand(8, 8) < 0.5"
    load_mod(console.folder, f"@mods.automaton('a', dict(a='red', b='tan'))\n{step}")
    console.run("panel add p a size=8x8")
    sim.tick(5)
    console.run("panel remove p")
    with pytest.raises(mods.ModError, match="the automaton a of mine.py"):
        sim.back(2)


def test_a_mod_that_cannot_repeat_itself_still_loses_nothing(sim, forgetful):
    sim.set(HERE, "tower")
    forgetful.limit = 6
    for tick in range(6):
        sim.tick()
        sim.set((5, tick, 5), "stone")
    before = sim.digest()
    with pytest.raises(mods.ModError, match="AssertionError"):
        sim.tick()
    assert sim.digest() == before
    forgetful.limit = 9
    with pytest.raises(mods.ModError, match="gone back to tick 6.* state of its own"):
        sim.tick(50)
    assert sim.digest() == before


def test_in_a_world_too_large_for_checkpoints_the_edits_are_kept(sim, forgetful, monkeypatch):
    monkeypatch.setattr(snapshots, "_CHECKPOINT_THRIFT", 0)
    sim.set(HERE, "tower")
    forgetful.limit = 3
    with pytest.raises(mods.ModError, match="with all edits"):
        for tick in range(4):
            sim.set((5, tick, 5), "stone")
            sim.tick()
    assert (sim.count("stone", (5, 0, 5), (5, 9, 5)), sim.get(HERE)) == (4, "tower")
