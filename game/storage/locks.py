"""The lock that keeps other processes out of a world. The system drops it if the holder dies.

SQLite's own would not do: a process loses those whenever it closes any handle on the file, as
copying the file does.
"""

import sys
from io import FileIO

if sys.platform == "win32":
    import msvcrt

    _FAR = 2**30 + 1024  # Windows bars reading a locked byte; SQLite stores nothing in this page.

    def lock(file: FileIO) -> None:
        """Lock a file, or raise `BlockingIOError` or `PermissionError` if another process has."""
        file.seek(_FAR)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

    def unlock(file: FileIO) -> None:
        file.seek(_FAR)
        msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)

    def shuts_out_sqlite(file: FileIO) -> bool:
        """Whether SQLite would take our lock on a file for that of another program."""
        return False

else:
    import errno
    import fcntl

    def lock(file: FileIO) -> None:
        """Lock a file, or raise `BlockingIOError` or `PermissionError` if another process has."""
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno != errno.EBADF:
                raise
            # NFS gives an exclusive lock only on a file that is open for writing.
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)

    def unlock(file: FileIO) -> None:
        """Closing is not enough, since a forked child may have the file open too."""
        fcntl.flock(file, fcntl.LOCK_UN)

    def shuts_out_sqlite(file: FileIO) -> bool:
        """Whether SQLite would take our lock on a file for that of another program.

        It would on macOS and on NFS, where `flock` and SQLite's kind of lock see each other.
        """
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, 1)
        except OSError:
            return True
        fcntl.lockf(file, fcntl.LOCK_UN, 1)
        return sys.platform != "linux"
