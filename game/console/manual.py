"""Writes the generated tables: `python -m game.console.manual docs/commands.md`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from game.console.registry import root
from game.sim.gamerules import GAMERULES, spell


def command_table() -> str:
    commands = sorted(root().commands(), key=lambda command: command.topic)
    rows = [(f"`{command.usage}`", " ".join(command.help)) for command in commands]
    return _table(("Command", "What it does"), rows)


def gamerule_table() -> str:
    rows = [(f"`{r.name}`", spell(r.default), r.allowed, r.help) for r in GAMERULES.values()]
    return _table(("Rule", "Default", "Values", "Meaning"), rows)


def updated(page: str) -> str:
    """The page with each table between its two marks brought up to date."""
    tables = {"commands": command_table, "gamerules": gamerule_table}
    marked = re.compile(r"(<!-- table of (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda match: match[1] + tables[match[2]]() + match[3], page)


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [head, ("---",) * len(head), *rows]
    return "".join(f"| {' | '.join(map(_cell, line))} |\n" for line in lines)


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(updated(path.read_text("utf-8")), "utf-8")
