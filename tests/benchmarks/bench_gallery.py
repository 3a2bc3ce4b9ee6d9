"""What the gallery costs: frames from its spawn point beside plain hills, a tick, and building."""

import sys
from itertools import count

from game import Console, Simulation
from tests.benchmarks.bench_frames import SEED, first_launch, frame_rate
from tests.benchmarks.figures import Figure, cpu_seconds


def figures(quick=False):
    seeds, ticks, seconds = count(100), 50 if quick else 2000, 12 if quick else 22
    Simulation("gallery").tick()  # loads the kernels
    built = cpu_seconds(lambda: Simulation("gallery", next(seeds)))
    yield Figure("Building the gallery", 1000 * built, "ms", target="under 1 s")
    ticked = cpu_seconds(lambda sim: sim.tick(ticks), lambda: Simulation("gallery"))
    yield Figure("A tick of the gallery", 1000 * ticked / ticks, "ms", target="under 1 ms")
    renewed = cpu_seconds(lambda sim: Console(sim).run("gallery"), lambda: Simulation("gallery"))
    yield Figure("Putting the gallery back", 1000 * renewed, "ms")
    launch = first_launch(quick, at_spawn("gallery"))
    yield Figure("First launch into the gallery, to `ready`", launch, "s", target="under 25 s")
    ours, theirs = (frame_rate(at_spawn(terrain), seconds) for terrain in ("gallery", "hills"))
    yield Figure("The gallery from its spawn point", ours, "frames/s", "`hills`", theirs, "0.8x")


def at_spawn(terrain):
    options = f"--terrain {terrain} --seed {SEED} --size 1280x720 --view-distance 128 --max-fps 0"
    return lambda home: [sys.executable, "-m", "game", "play", *options.split()]
