"""What a world uses that version 1 of the format lacks.

A world with no such feature is still saved as version 1, which every release can open. Any other is
of version 2 and lists its features, so a later release can add one without raising the version.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from game.modding.registry import AUTOMATON, BLOCK, SPONGE_MODEL, TERRAIN, Key, is_name
from game.storage.errors import WorldFileError
from game.storage.records.database import FEATURES

if TYPE_CHECKING:  # A file is checked before numba is loaded.
    from game.sim.state import State

MOD_FILES = "/state/mod_files"
KNOWN = ("mods",)
_LONGEST_FILE_NAME = 255


def feature_parts(state: "State") -> dict[str, Any]:
    """The records that say which features and mods a state uses. There may be none."""
    if not (used := state.used_mods) and not state.mods.dump()[0]:
        return {}
    return {FEATURES: ["mods"], MOD_FILES: [[*key, mod] for key, mod in used.items()]}


def version_for(state: "State") -> int:
    return 2 if feature_parts(state) else 1


def check_known(features: object, path: Path) -> None:
    """Refuse a world of a later release, which this one would misread."""
    listed = features if isinstance(features, list) else []
    if unknown := [str(name)[:40] for name in listed[:20] if name not in KNOWN]:
        raise WorldFileError(
            f"{path} is from a newer version of Tidecell: it uses {', '.join(unknown)}, which this "
            "version lacks. It has been left as it is."
        )


def mod_files(parts: dict[str, Any]) -> dict[Key, str]:
    """The mod that each declaration came from. These are names to show, and are never opened."""
    files = {(kind, name): mod for kind, name, mod in parts.get(MOD_FILES, ())}
    for (kind, name), mod in files.items():
        is_shown = isinstance(mod, str) and len(mod) <= _LONGEST_FILE_NAME
        if not (kind in (AUTOMATON, BLOCK, SPONGE_MODEL, TERRAIN) and is_name(name) and is_shown):
            raise ValueError("an impossible list of mods")
    return {key: "".join(filter(str.isprintable, mod)) for key, mod in files.items()}
