"""Chunks leave memory and come back the same."""

import os
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Simulation
from game.sim.chunks import swap_file as spill
from game.sim.chunks.chunk import SHAPE, Chunk
from game.sim.chunks.land import Seen
from game.sim.chunks.swap_file import Spilled


def noise(seed):
    return np.random.default_rng(seed).integers(3, size=32**3 // 16, dtype=np.uint16).repeat(16)


def test_packed_chunks_read_as_they_were_made():
    chunks = [Chunk.of(noise(seed).reshape(SHAPE), spills=seed % 2 == 0) for seed in range(600)]
    for seed, chunk in enumerate(chunks):
        assert np.array_equal(chunk.blocks.ravel(), noise(seed))
        assert chunk.present.tolist() == [0, 1, 2]
        assert not chunk.blocks.flags.writeable


def test_memory_stays_flat_while_building_far():
    def memory_after(start, stop):
        for x in range(start, stop, 32):
            sim.fill((x, -9, 0), (x + 31, -1, 31), "bricks", update=False)
        return tracemalloc.get_traced_memory()[0]

    sim = Simulation("flat")
    tracemalloc.start()
    try:
        near, far = memory_after(0, 10_000), memory_after(10_016, 40_000)
    finally:
        tracemalloc.stop()
    assert far < 1.5 * near
    assert sim.count("bricks", (0, -9, 0), (39_999, -1, 31)) == 40_000 * 9 * 32


def test_bytes_stay_in_memory_when_the_disk_is_full(monkeypatch):
    def full(**options):
        raise OSError

    monkeypatch.setattr(spill._tail, "segment", None)
    monkeypatch.setattr(spill.tempfile, "TemporaryFile", full)
    assert bytes(Spilled(b"x" * 999)) == b"x" * 999


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_does_not_spill_over_its_parent():
    shared, (reader, writer) = Spilled(b"s" * 999), os.pipe()
    if not (child := os.fork()):
        os.read(reader, 1)
        own = Spilled(b"c" * 999)
        os._exit(bytes(shared) + bytes(own) != b"s" * 999 + b"c" * 999)
    own = Spilled(b"p" * 999)
    os.write(writer, b".")
    assert os.waitpid(child, 0)[1] == 0
    assert bytes(own) == b"p" * 999
    os.close(reader)
    os.close(writer)


positions = st.sets(st.tuples(st.integers(-40, 40), st.integers(-2, 9), st.integers(-40, 40)))


@given(positions, positions)
def test_seen_is_a_set(early, late):
    seen = Seen()
    for position in early:
        seen.add(position)
    earlier = seen.copy()
    for position in late:
        seen.add(position)
    assert sorted(seen.since(earlier)) == sorted(late - early)
