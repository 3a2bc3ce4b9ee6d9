"""Write `blocks.toml`: python assets/minecraft/derive.py BLOCKS_JSON_GZ.

The input is the gzipped `blocks.json` of minecraft-data (PrismarineJS, MIT licence).
"""

import gzip
import json
import sys
from pathlib import Path
from typing import Any

HEAD = """\
# The blocks of Minecraft Java Edition 26.1, grouped by their properties and values.
# Written by derive.py from minecraft-data 3.119.0 (PrismarineJS, MIT licence).
"""


def values_of(state: dict[str, Any]) -> str:
    return "true false" if state["type"] == "bool" else " ".join(state["values"])


def table(blocks: list[dict[str, Any]]) -> str:
    groups: dict[str, list[str]] = {}
    for block in blocks:
        lines = [f'properties.{each["name"]} = "{values_of(each)}"\n' for each in block["states"]]
        groups.setdefault("".join(lines), []).append(block["name"])
    return HEAD + "".join(
        f'\n[[group]]\nnames = "{" ".join(sorted(names))}"\n{lines}'
        for lines, names in groups.items()
    )


if __name__ == "__main__":
    text = table(json.loads(gzip.decompress(Path(sys.argv[1]).read_bytes())))
    Path(__file__).with_name("blocks.toml").write_text(text, "utf-8", newline="\n")
