"""Saving, loading and schematics, small and large, and memory on a long flight."""

import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import nbtlib

from game import Console, Simulation, load, save
from tests.benchmarks.figures import Figure, cpu_seconds


def figures(quick=False):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from worlds(folder, 2 if quick else 100)
        for side in (16, 32) if quick else (48, 256):
            yield from schematics(folder, side)
        for building in (False, True):
            yield flight(folder, 64 if quick else 2_000, building)


def settled_hills(columns):
    """A world in which each of so many columns of chunks has been seen, and built in."""
    sim = Simulation("hills", 1)
    for column in range(columns):
        x, z = column // 10 * 32, column % 10 * 32
        sim.read((x, -64, z), (x, 319, z))
        sim.fill((x + 8, -40, z + 8), (x + 9, 20, z + 9), "bricks", update=False)
    return sim


def wall_ms(work, rounds=15):
    """The median by the clock, since a save waits for the disk."""
    times = []
    for number in range(rounds):
        start = time.perf_counter()
        work(number)
        times.append((time.perf_counter() - start) * 1e3)
    return statistics.median(times)


def world_costs(path, columns):
    def change_and_save(number):
        sim.set((16, 200 + number, 16), "stone", update=False)
        save(sim, path)

    sim = settled_hills(columns)
    whole = wall_ms(lambda _: save(sim, path), rounds=1)
    return whole, wall_ms(change_and_save), wall_ms(lambda _: load(path))


def worlds(folder, columns):
    sizes = columns, 10 * columns
    small, large = (world_costs(folder / f"{size}.world", size) for size in sizes)
    for size, costs in zip(sizes, (small, large)):
        yield Figure(f"First save of {size:,} columns of `hills`", costs[0], "ms")
    for work, index in (("Save after one changed block", 1), ("Load", 2)):
        peer = f"in {columns:,} columns"
        yield Figure(
            f"{work}, {sizes[1]:,} columns", large[index], "ms", peer, small[index], "0.8x"
        )


def schematics(folder, side):
    box, path = f"0 -40 0 {side - 1} {side - 41} {side - 1}", folder / "build.schem"
    hills = Console(Simulation("hills", 1), folder=folder)
    saving = cpu_seconds(lambda: hills.run(f"schem save build {box} overwrite"))
    yield Figure(f"`schem save` of {side}^3 blocks of `hills`", saving * 1e3, "ms")
    loading = cpu_seconds(
        lambda console: console.run("schem load build 0 -40 0"),
        lambda: Console(Simulation(), folder=folder),
    )
    plain = cpu_seconds(lambda: decode_plainly(path), rounds=1)
    peer = "nbtlib and a loop, decoding only"
    yield Figure(f"`schem load` of {side}^3 blocks", loading * 1e3, "ms", peer, plain * 1e3)


def decode_plainly(path):
    numbers, number, shift = [], 0, 0
    for byte in nbtlib.load(path)["Schematic"]["Blocks"]["Data"].tobytes():
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            numbers.append(number)
            number = shift = 0
    return numbers


def flight(folder, near, building):
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        early, late = fresh.submit(fly, folder / f"{building}.world", near, building).result()
    work = f"Memory after flying {10 * near:,} blocks, {'building and ' * building}saving"
    return Figure(work, late, "MiB", f"after {near:,}", early, "0.83x")


def fly(path, near, building):
    """The peak memory after `near` blocks and ten times as many, seeing 128 to either side."""
    sim, peaks = Simulation("hills", 1), []
    for start, stop in ((0, near), (near, 10 * near)):
        for step, x in enumerate(range(start, stop, 32)):
            sim.read((x, -64, -128), (x, 319, 127))
            if building:
                sim.set((x, 200, 0), "bricks")
            if step % 16 == 0:
                save(sim, path)
        peaks.append(peak_memory())
    return peaks


def peak_memory():
    """In MiB. On Linux, getrusage would count the process that started this one."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # macOS counts bytes.
