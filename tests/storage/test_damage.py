"""Kills, full disks, damage and hostile files: the last save, or a message, but no wrong world."""

import json
import os
import random
import signal
import time
import zlib
from io import BytesIO

import numpy as np
import pytest

from game import Simulation, WorldFileError, load, save
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, chunk_name
from tests.storage.helpers import (
    forging,
    forks,
    is_free,
    large_world,
    rows,
    run_sql,
    scatter,
    waterfall,
)

ORIGIN = chunk_name(EDITED, (0, 0, 0))
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def kill_during(work, seconds):
    """Run `work(note)` in a child that is killed `seconds` after its first note; give its notes."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            work(lambda: os.write(writer, b"."))
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb") as notes:
        notes.read(1)
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return len(notes.read())


def advance(sim):
    """Change six chunks and the clock, in a way that the clock alone tells."""
    sim.tick()
    return scatter(sim, (0, 28, 0), (96, 8, 32), seed=sim.time)


@forks
def test_a_kill_at_any_moment_leaves_the_last_save_or_the_next(path):
    def keep_saving(note):
        sim = load(path)
        while note():
            save(advance(sim), path)

    dice, expected = random.Random(0), advance(Simulation())
    save(expected, path)
    for _ in range(48):
        finished = expected.time + kill_during(keep_saving, dice.uniform(0, 0.05))
        loaded = load(path)
        assert loaded.time in (finished, finished + 1)
        while expected.time < loaded.time:
            advance(expected)
        assert loaded.digest() == expected.digest()
        del loaded


@forks
def test_a_kill_during_the_first_save_leaves_no_world_or_a_whole_one(path, tmp_path):
    def keep_making(note):
        while note():
            path.unlink(missing_ok=True)
            save(sim, path)

    sim, dice = advance(Simulation()), random.Random(0)
    for _ in range(24):
        kill_during(keep_making, dice.uniform(0, 0.03))
        assert not path.exists() or load(path).digest() == sim.digest()
    path.unlink(missing_ok=True)
    save(sim, path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("room", [0, 5_000, 40_000, 100_000])
def test_a_full_disk_leaves_the_last_save_and_play_goes_on(path, tmp_path, room):
    resource = pytest.importorskip("resource")
    save(waterfall(), path)
    sim = scatter(load(path), (0, 0, 0), (128, 32, 96))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        for target in (path, tmp_path / "new"):
            with pytest.raises(WorldFileError, match=r"Cannot save .*full"):
                save(sim, target)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert load(path).digest() == waterfall().digest()
    assert list(tmp_path.iterdir()) == [path]
    sim.tick(5)
    save(sim, path)
    assert load(path).digest() == sim.digest()


def contents(sim):
    return sim.digest(), sim.player, sim.clock, sim.read((0, -9, 0), (9, 9, 9)).blocks.tobytes()


@pytest.mark.parametrize("make", [waterfall, large_world])
def test_a_flipped_bit_gives_an_error_or_the_right_world(path, make):
    save(sim := make(), path)
    good, right, dice, errors = path.read_bytes(), contents(sim), random.Random(0), 0
    # The starts and ends of pages hold the b-tree's pointers and keys.
    edges = [at for at in range(len(good)) if (at + 60) % 4096 < 90]
    for at in [*range(0, 100, 3), *dice.sample(edges, 100), *dice.sample(range(len(good)), 60)]:
        bad = bytearray(good)
        bad[at] ^= 1 << dice.randrange(8)
        path.write_bytes(bad)
        try:
            assert contents(load(path)) == right
        except WorldFileError:
            errors += 1
            with pytest.raises(WorldFileError):
                save(sim, path)
        assert path.read_bytes() == bad
    assert errors > 30


def test_a_truncated_file_is_refused_as_it_opens(path):
    save(large_world(), path)
    good = path.read_bytes()
    for size in (1, 16, 99, 100, 4096, 8192, len(good) // 2, len(good) - 4096, len(good) - 1):
        path.write_bytes(good[:size])
        with pytest.raises(WorldFileError, match=r"damaged.*cut short"):
            load(path)


@pytest.mark.parametrize("harm", ["vanishes", "is stale", "is another's"])
def test_a_chunk_is_never_regenerated_or_taken_for_another(path, harm):
    sim = large_world()
    save(sim, path)
    old = rows(path)
    sim.set((0, 0, 0), "obsidian")
    save(sim, path)
    if harm == "vanishes":
        run_sql(path, "DELETE FROM records WHERE name = ?", ORIGIN)
    else:
        data = old[ORIGIN if harm == "is stale" else chunk_name(EDITED, (1, 0, 0))]
        run_sql(path, "UPDATE records SET data = ? WHERE name = ?", data, ORIGIN)
    loaded, before = load(path), path.read_bytes()
    assert loaded.get((40, 0, 0)) == sim.get((40, 0, 0))
    for attempt in (lambda: loaded.get((0, 0, 0)), lambda: save(loaded, path)):
        with pytest.raises(WorldFileError, match="damaged"):
            attempt()
    assert path.read_bytes() == before


def newer(path):
    save(Simulation(), path)
    run_sql(path, "PRAGMA user_version = 3")


def with_trigger(path):
    save(Simulation(), path)
    run_sql(path, "CREATE TRIGGER t AFTER UPDATE ON head BEGIN DELETE FROM records; END")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("Dear diary, " * 50), "not a Tidecell world"),
        (lambda path: path.write_bytes(b""), "not a Tidecell world: it is empty"),
        (lambda path: run_sql(path, "CREATE TABLE notes (text)"), "not a Tidecell world"),
        (newer, "newer version"),
        (with_trigger, "damaged"),
    ],
)
def test_other_files_are_named_and_left_alone(path, tmp_path, make, message):
    make(path)
    before = path.read_bytes()
    for attempt in (lambda: load(path), lambda: save(Simulation(), path)):
        with pytest.raises(WorldFileError, match=message) as refusal:
            attempt()
        assert path.name in str(refusal.value)
        assert is_free(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize("name", ["missing/a.world", ".", "a\0b", "a" * 5000])
def test_names_that_cannot_be_worlds(tmp_path, name):
    with pytest.raises(WorldFileError):
        load(tmp_path / name)
    with pytest.raises(WorldFileError):
        save(Simulation(), tmp_path / name)
    assert not list(tmp_path.iterdir())


def array(values, dtype=np.int32):
    np.save(file := BytesIO(), np.array(values, dtype))
    return file.getvalue()


def runs(names, indices, lengths):
    return names + b"\n" + np.array([indices, lengths], "<u2").tobytes()


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("/arrays/bookings", array([[0, 9999, 0, 0, 1]])),
        ("/arrays/bookings", array([[0, 0, 0, 77, 1]])),
        ("/arrays/bookings", array([[0, 0, 0, 0, -1]])),
        ("/arrays/bookings", array([[0, 0, 0, 0, 1]], object)),
        ("/arrays/bookings", array([[0, 0, 0, 0, 1]]).replace(b"(1, 5), }    ", b"(99999, 5), }")),
        ("/state/time", b'"noon"'),
        ("/state/time", None),
        ("/state/time", b"[" * 100_000),
        ("/state/types", json.dumps([{"name": "x", "color": "red", "kind": 1}]).encode()),
        ("/palette", b'["water[level=99]"]'),
        ("/generator", b'{"name": "moon", "seed": 0}'),
        ("/player", b"{}"),
        ("/clock", b'{"frozen": false, "rate": NaN}'),
        (ORIGIN, runs(b"stone", [1], [32768])),
        (ORIGIN, runs(b"air stone", [0, 1], [32768, 9])),
        (ORIGIN, runs(b"cheese", [0], [32768])),
        (ORIGIN, bytes(2**24 + 1)),
        (chunk_name(EDITED, (0, 99, 0)), runs(b"stone", [0], [32768])),
    ],
    ids=lambda value: str(value)[:24],
)
def test_nonsense_with_the_right_checksums_is_refused(path, name, record):
    save(waterfall(), path)
    with forging(path) as revision:
        revision.write(name, record)
    with pytest.raises(WorldFileError, match="damaged"):
        load(path).digest()


def test_a_chunk_is_written_as_the_manual_says(path):
    sim = Simulation()
    sim.set((0, 0, 2), "stone")
    save(sim, path)
    records = {name: zlib.decompress(data) for name, data in rows(path).items()}
    assert records[ORIGIN] == runs(b"air stone", [0, 1, 0], [2, 1, 32765])
    assert records[chunk_name(UNTOUCHED, (0, 0, 0))] == runs(b"air", [0], [32768])
