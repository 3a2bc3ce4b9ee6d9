"""Bytes that are kept in a private temporary file instead of in memory."""

import os
import tempfile
import threading
import weakref

_SMALL = 256  # bytes that cost less to keep than to keep track of
_SEGMENT_BYTES = 32 * 2**20


class Spilled:
    """Bytes that any thread may ask back. If the disk is full, they stay in memory."""

    __slots__ = ("_place",)

    def __init__(self, data: bytes) -> None:
        self._place = (len(data) > _SMALL and _tail.append(data)) or data

    def __bytes__(self) -> bytes:
        if isinstance(self._place, bytes):
            return self._place
        segment, start, size = self._place
        return segment.read(start, size)


class _Segment:
    """A nameless file that is only appended to, and vanishes with the last of its `Spilled`."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        self.size = 0
        weakref.finalize(self, self._file.close).atexit = False

    def append(self, data: bytes) -> int:
        with self._lock:
            start = self._file.seek(self.size)
            if self._file.write(data) != len(data):
                raise OSError("The disk is full.")
            self.size += len(data)
            return start

    def read(self, start: int, size: int) -> bytes:
        if hasattr(os, "pread"):  # Forked processes share the file's position, so do not use it.
            return os.pread(self._file.fileno(), size, start)
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


class _Tail:
    """The segment that is being filled."""

    segment: _Segment | None = None

    def append(self, data: bytes) -> tuple[_Segment, int, int] | None:
        segment = self.segment
        try:
            if segment is None or segment.size > _SEGMENT_BYTES:
                segment = self.segment = _Segment()
            return segment, segment.append(data), len(data)
        except OSError:
            return None

    def abandon(self) -> None:
        self.segment = None


_tail = _Tail()
if hasattr(os, "register_at_fork"):  # Parent and child must not append to one file.
    os.register_at_fork(after_in_child=_tail.abandon)
