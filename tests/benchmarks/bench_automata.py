"""Automata beside Golly and plain numpy, each on one thread; pattern files; panels in a tick."""

import resource
import tempfile
from pathlib import Path

import numpy as np

from game import Console, Simulation
from game.automata import classic, create, parse_pattern, warm_up, write_rle
from game.graphics.exports import Export
from tests.automata.golly import BGOLLY, run_golly
from tests.benchmarks.figures import Figure, cpu_seconds

RATE = "G cells/s"
UNBOUNDED, TORUS = "unbounded QuickLife", "Golly, same torus"


def figures(quick=False):
    warm_up()
    shrink, generations = (8, 50) if quick else (1, 1000)
    for side in (256, 1024, 4096):
        yield _beside_golly("life", side // shrink, generations, UNBOUNDED, "3x, 4x at best")
    side = 1024 // shrink
    yield _beside_golly("day_and_night", side, generations, UNBOUNDED, "3x")
    for rule in ("B2-a/S12", "tlife", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"):
        yield _beside_golly(rule, side, generations, UNBOUNDED, "1x")
    for rule in ("B2-a/S12", "star_wars", "bosco", "wireworld"):
        yield _beside_golly(rule, side // 2, generations // 5, TORUS, "3x")
    for side in (256 // shrink, 1024 // shrink):
        yield _beside_numpy("forest_fire", side, generations // 5, _numpy_forest_fire)
        yield _beside_numpy("turing", side, generations // 5, _numpy_gray_scott)
    for rule in ("W30 start=random", "sand"):
        automaton = create(rule, side)
        updates = generations * side * (1 if rule[0] == "W" else side) / 1e9
        yield Figure(f"{rule}, {side} wide", updates / _seconds(automaton, generations), RATE)
    steps = 10_000 * generations
    yield Figure("Langton's ant", steps / 1e6 / _seconds(create("ant", side), steps), "M steps/s")
    yield from _small_pattern(shrink)
    yield from _files(shrink)
    yield from _panels(quick)


def _seconds(automaton, generations):
    return cpu_seconds(lambda twin: twin.step(generations), automaton.copy)


def _golly_seconds(automaton, generations, is_bounded):
    """What Golly takes to run the same cells, less what it takes to load them."""
    if not BGOLLY:
        return None

    def seconds(steps):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run_golly(automaton.rule, path, steps, "-M", "1000", "-i", str(generations))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        path, text = Path(folder, "in.rle"), write_rle(automaton)
        path.write_text(
            text if is_bounded else text.replace(f":T{automaton.width},{automaton.height}", "")
        )
        running, loading = (min(seconds(steps) for _ in range(2)) for steps in (generations, 0))
    return running - loading if running > loading else None


def _beside_golly(rule, side, generations, peer, target):
    automaton, updates = create(rule, side), side * side * generations / 1e9
    automaton.randomise()
    ours, theirs = (
        _seconds(automaton, generations),
        _golly_seconds(automaton, generations, peer == TORUS),
    )
    return Figure(
        f"{rule}, {side}x{side} soup",
        updates / ours,
        RATE,
        peer,
        theirs and updates / theirs,
        target,
    )


def _beside_numpy(rule, side, generations, plain):
    automaton, updates = create(rule, side), side * side * generations / 1e9
    automaton.step(300)
    ours, theirs = (
        _seconds(automaton, generations),
        cpu_seconds(lambda: plain(automaton, generations), rounds=1),
    )
    return Figure(f"{rule}, {side}x{side}", updates / ours, RATE, "numpy", updates / theirs, "4x")


def _numpy_forest_fire(automaton, generations):
    cells, random = automaton.cells, np.random.default_rng(0)
    for _ in range(generations):
        fire = cells == 2
        near = fire | np.roll(fire, 1, 0) | np.roll(fire, -1, 0)
        near |= np.roll(near, 1, 1) | np.roll(near, -1, 1)
        rolls, tree = random.random(cells.shape, np.float32), cells == 1
        ignites = tree & ((rolls < 0.00001) | (near & (rolls < 0.3)))
        cells = (tree | ((cells == 0) & (rolls < 0.001))).view(np.uint8) + ignites


def _numpy_gray_scott(automaton, generations):
    def laplacian(a):
        return np.roll(a, 1, 0) + np.roll(a, -1, 0) + np.roll(a, 1, 1) + np.roll(a, -1, 1) - 4 * a

    (u, v), feed, kill = automaton.arrays()["chemicals"], automaton.rule.feed, automaton.rule.kill
    for _ in range(generations):
        reaction = u * v * v
        u += 0.16 * laplacian(u) - reaction + feed * (1 - u)
        v += 0.08 * laplacian(v) + reaction - (feed + kill) * v


def _small_pattern(shrink):
    generations = 5206 // shrink
    for side in (4096 // shrink, 16_384 // shrink):
        life = create("life", side)
        life.clear()
        life.stamp(classic("acorn"), side // 2, side // 2)
        life.step(2)
        theirs = _golly_seconds(life, generations, is_bounded=False)
        work = f"acorn, {generations:,} generations on {side}x{side}"
        yield Figure(
            work, 1000 * _seconds(life, generations), "ms", UNBOUNDED, theirs and 1000 * theirs
        )


def _files(shrink):
    for side in (1024 // shrink, 4096 // shrink):
        life = create("life", side)
        text = write_rle(life)
        for verb, work, given in ("write", write_rle, life), ("read", parse_pattern, text):
            seconds = cpu_seconds(work, lambda given=given: given)
            yield Figure(f"{verb} RLE, {side}x{side} soup", len(text) / 1e6 / seconds, "MB/s")
    export = Export(200 // shrink, [(255, 255, 255), (0, 0, 0)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "life.gif")
        seconds = cpu_seconds(lambda: export.write(create("life", 256), path, lambda *_: None))
    yield Figure("GIF of Life, 256x256", export.steps / seconds, "frames/s")


def _panels(quick):
    ticks = 10 if quick else 200
    mixed = [
        "life",
        "tlife",
        "star_wars",
        "bosco",
        "W30",
        "ant",
        "forest_fire",
        "wireworld",
        "turing",
        "sand",
        "walk",
    ]
    for name, rules in ("Life", ["life"]), ("every family", mixed):
        console = Console(Simulation())
        for index in range(16):
            console.run(f"panel add p{index} {rules[index % len(rules)]} size=256x256 rate=20")
        seconds = cpu_seconds(lambda sim: sim.tick(ticks), console.sim.copy)
        work = f"a tick of sixteen 256x256 panels, {name}"
        yield Figure(work, 1000 * seconds / ticks, "ms", target="under 2 ms")
    lines = [f"panel rule p0 {rule}" for rule in (*mixed, "B2ce3-ak/S12-n4w", "/2/200")]
    slowest = max(cpu_seconds(lambda line=line: console.run(line), rounds=1) for line in lines)
    yield Figure("the slowest change of a 256x256 panel's rule", 1000 * slowest, "ms")
