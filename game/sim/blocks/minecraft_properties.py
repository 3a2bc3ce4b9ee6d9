"""The properties that Minecraft's blocks have, and the values that each can take."""

import tomllib
from collections.abc import Mapping
from functools import cache

from game.paths import ASSETS

Properties = Mapping[str, tuple[str, ...]]

_SWITCH = "true", "false"
_FACINGS = "north", "east", "south", "west", "up", "down"
# What older Minecrafts had, which WorldEdit updates: the end of a block's name, the first
# DataVersion in which it was gone, and the properties.
_FORMER: list[tuple[str, int, Properties]] = [
    ("_wall", 2566, dict.fromkeys(_FACINGS[:4], _SWITCH)),  # 1.16
    ("jigsaw", 2566, {"facing": _FACINGS}),
    ("cauldron", 2724, {"level": ("0", "1", "2", "3")}),  # 1.17
    ("creaking_heart", 4325, {"active": _SWITCH, "creaking": ("disabled", "dormant", "active")}),
]


def properties_of(name: str, data_version: int) -> Properties | None:
    """A block's properties in some version. None if the name is not known, as a mod's is not."""
    if (present := _table().get(name)) is None:
        return None
    properties = dict(present)
    for ending, gone, former in _FORMER:
        if name.endswith(ending) and data_version < gone:
            properties |= {key: properties.get(key, ()) + former[key] for key in former}
    return properties


@cache
def _table() -> dict[str, Properties]:
    groups = tomllib.loads((ASSETS / "minecraft" / "blocks.toml").read_text("utf-8"))["group"]
    table: dict[str, Properties] = {}
    for group in groups:
        properties = {key: tuple(text.split()) for key, text in group.get("properties", {}).items()}
        table |= dict.fromkeys(group["names"].split(), properties)
    return table
