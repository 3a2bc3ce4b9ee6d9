"""How much memory is left, so that work which cannot fit is refused before it begins."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from game.errors import RefusalError

_TRIFLE = 32 * 2**20  # Less than this is not worth asking the system about.
_CONTAINER = Path("/sys/fs/cgroup")


class OutOfMemoryError(RefusalError):
    """Memory ran out in the middle of some work, which has been taken back."""

    strikes_midway = True


def raise_as_refusal(error: BaseException) -> NoReturn:
    """Raise an error again once its work has been taken back; a `MemoryError` as a sentence."""
    if isinstance(error, MemoryError):
        raise OutOfMemoryError("The memory ran out. The world is as it was.") from None
    raise error


def require_memory(needed: int, refusal: type[RefusalError] = RefusalError) -> None:
    """Refuse work that needs more bytes than there are left."""
    if needed > _TRIFLE and needed > (left := max(free_memory(), 0)):
        raise refusal(
            f"That needs about {needed >> 20:,} MiB of memory, and {left >> 20:,} MiB are free. "
            "Do less at a time."
        )


def free_memory() -> int:
    """The bytes left before the machine, a container or `ulimit -v` has no more to give."""
    import psutil  # only now, since it adds to the time of every launch

    limits = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        used, (address_space, _) = process.memory_info(), process.rlimit(psutil.RLIMIT_AS)
        if address_space != psutil.RLIM_INFINITY:
            limits.append(address_space - used.vms)
        with suppress(OSError, ValueError):  # There is no container, or its limit reads "max".
            limits.append(int((_CONTAINER / "memory.max").read_text()) - used.rss)
    return min(limits)
