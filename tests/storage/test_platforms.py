"""What world files need on macOS, on network drives and on Windows."""

import errno
import os
import shutil
import sqlite3
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from game import Simulation, WorldFileError, load, save
from game.cli import signals as endings
from game.storage.autosave import WorldSaver
from game.storage.records.database import journal_of, uri_of
from tests.storage.helpers import is_free, large_world, tidecell, waterfall

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="imitates other systems with Linux")


def leave_a_killed_save(path):
    """Leave the file half written, with its journal, as a kill would."""
    busy = shutil.copy(path, path.with_name("busy"))
    with closing(sqlite3.connect(busy)) as connection:
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("UPDATE records SET data = zeroblob(length(data))")
        assert busy.read_bytes() != path.read_bytes()
        shutil.copy(busy, path)
        shutil.copy(journal_of(busy), journal_of(path))


@pytest.fixture
def locks_that_sqlite_sees(monkeypatch):
    """On macOS and NFS a `flock` is a lock on every byte. Linux has such locks by another name."""
    import fcntl

    kinds = {
        fcntl.LOCK_EX: fcntl.F_WRLCK,
        fcntl.LOCK_SH: fcntl.F_RDLCK,
        fcntl.LOCK_UN: fcntl.F_UNLCK,
    }

    def flock(file, operation):
        request = struct.pack("hhqqi4x", kinds[operation & ~fcntl.LOCK_NB], os.SEEK_SET, 0, 0, 0)
        fcntl.fcntl(file, fcntl.F_OFD_SETLK, request)

    monkeypatch.setattr(fcntl, "flock", flock)


@on_linux
def test_a_killed_save_is_taken_back_where_sqlite_sees_our_lock(path, locks_that_sqlite_sees):
    save(sim := large_world(), path)
    leave_a_killed_save(path)
    loaded = load(path)
    assert (loaded.digest(), journal_of(path).exists()) == (sim.digest(), False)
    assert not is_free(path)
    loaded.tick()
    save(loaded, path)
    assert load(path).time == 1


@on_linux
def test_a_read_only_file_can_be_locked_on_nfs(path, locks_that_sqlite_sees, monkeypatch):
    def refuse_writing(self, mode="r", **options):
        if "+" in mode:
            raise OSError(errno.EROFS, "Read-only file system")
        return opened(self, mode, **options)

    save(waterfall(), path)
    opened = type(path).open
    monkeypatch.setattr(type(path), "open", refuse_writing)
    assert load(path).time == 40


def test_a_killed_save_is_taken_back_and_not_taken_for_damage(path):
    save(sim := large_world(), path)
    leave_a_killed_save(path)
    result = tidecell("console", "--world", path)
    assert (result.exit_code, "damaged" in result.stderr) == (0, False)
    assert load(path).digest() == sim.digest()


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a #1.world"), "file:////server/share/a%20%231.world"),
        (PureWindowsPath(r"C:\worlds\a.world"), "file:///C:/worlds/a.world"),
        (PurePosixPath("/worlds/a?.world"), "file:///worlds/a%3F.world"),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_server_is_never_the_host_of_a_uri(path, uri):
    assert uri_of(path) == uri


@pytest.mark.parametrize("attempt", [load, WorldSaver, lambda path: save(Simulation(), path)])
def test_a_nul_in_a_name_is_refused_even_where_the_system_lets_it_pass(monkeypatch, attempt):
    monkeypatch.setattr(os.path, "realpath", os.fspath)
    with pytest.raises(WorldFileError, match="cannot be the name of a file"):
        attempt("a\0b.world")


def test_closing_a_windows_terminal_saves_before_the_process_is_ended(path, monkeypatch):
    ctrl_c, close, handlers, saved = 0, 2, [], []

    def handling(handle):
        handlers.append(handle)
        return installed(handle)

    def typed(console):
        yield "setblock 1 2 3 bricks"
        for event in (ctrl_c, close):
            with ThreadPoolExecutor(1) as system:
                assert not system.submit(handlers[0], event).result()
            saved.append(load(path).get((1, 2, 3)))

    installed = endings._handling_console_events
    monkeypatch.setattr(endings, "_handling_console_events", handling)
    monkeypatch.setattr("game.cli.console._lines", typed)
    tidecell("console", "--world", path)
    assert saved == ["air", "bricks"]
