import errno
import mmap
from collections import deque

import pytest

from game import Simulation
from game.sim.grid import allocation as bench_memory


@pytest.fixture(autouse=True)
def small_first_bench(monkeypatch):
    monkeypatch.setattr(bench_memory, "_FIRST_SLOTS", 64)
    monkeypatch.setattr(bench_memory, "_spare", deque(maxlen=1))


def springs(count):
    """A world with water running in many chunks."""
    sim = Simulation()
    for number in range(count):
        sim.set((64 * number + 16, 16, 16), "water")
    sim.tick(10)
    return sim


def test_where_a_mapping_is_charged_at_once_it_is_little_larger_than_what_is_used(monkeypatch):
    usual = springs(330).digest()
    monkeypatch.setattr(bench_memory, "_IS_CHARGED_AT_ONCE", True)
    sim = springs(330)
    active = sim.world.active
    assert 330 < len(active.positions) <= len(active.grid.slots)
    assert len(active.grid.slots) <= 1.25 * len(active.positions)
    assert sim.digest() == usual


def test_a_bench_grows_by_a_little_if_a_lot_is_refused(monkeypatch):
    usual, real = springs(100).digest(), mmap.mmap

    def limited(file, length, **options):
        if length > 15 * 2**20:
            raise OSError(errno.ENOMEM, "Cannot allocate memory")
        return real(file, length, **options)

    monkeypatch.setattr(bench_memory, "_spare", deque(maxlen=1))
    monkeypatch.setattr(mmap, "mmap", limited)
    assert springs(100).digest() == usual


def test_a_mapping_that_the_system_refuses_is_a_memory_error():
    with pytest.raises(MemoryError, match="MiB"):
        bench_memory.zeros(2**60, "u1")


@pytest.mark.parametrize(("winerror", "raised"), [(1455, MemoryError), (5, OSError)])
def test_the_commit_limit_of_windows_is_a_memory_error(monkeypatch, winerror, raised):
    error = OSError(errno.EINVAL, "Refused")
    error.winerror = winerror

    def refuse(*_, **__):
        raise error

    monkeypatch.setattr(mmap, "mmap", refuse)
    with pytest.raises(raised):
        bench_memory.zeros(1, "u1")
