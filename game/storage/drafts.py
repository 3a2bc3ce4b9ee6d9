"""Giving a finished draft its real name without replacing anyone else's file."""

import os
from pathlib import Path


def publish(draft: Path, path: Path) -> bool:
    """Give a draft's contents a name, unless that name is taken. Return whether it was free."""
    try:
        os.link(draft, path)  # Unlike a rename, this never replaces a file.
    except FileExistsError:
        return False
    except OSError:  # Some disks, such as FAT ones, have no hard links.
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            return False
        draft.replace(path)
    return True
