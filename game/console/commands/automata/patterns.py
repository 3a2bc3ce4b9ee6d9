"""Commands that draw on panels, and that carry their cells into files and into the world."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from game.automata import Pattern, classic, classics, parse_pattern, read_pattern
from game.automata.patterns.lookup import SUFFIXES
from game.automata.pictures import IndexedPicture
from game.console.commands.automata.panels import (
    MOST_STEPS,
    PANEL,
    describe,
    is_large,
    warm_up_panel,
)
from game.console.console import Console
from game.console.files import find, writing
from game.console.parsing.arguments import (
    Integer,
    KeyValues,
    Many,
    Maybe,
    Rest,
    Text,
    Word,
    unquoted,
)
from game.console.parsing.file_arguments import InFile, OutFile
from game.console.parsing.places import BLOCK, POSITION
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import counted
from game.errors import RefusalError
from game.graphics.exports import Export, fitting_scale, frame_interval, save_gif, save_png
from game.graphics.panel_pictures import picture, with_grid
from game.sim.actions.drawing import Extrude, Paint, StampPattern, stroke
from game.sim.blocks import BlockState
from game.sim.coords import BOTTOM, TOP, BlockPos
from game.sim.panels import AutomatonPanel, Panel
from game.sim.panels.geometry import Cell

USUAL_STEPS = 100  # of a GIF or a CSV

_CELL = r"(-?[0-9]{1,9}),(-?[0-9]{1,9})"


class Cells(Word[tuple[Cell, ...]]):
    """One cell of the panel already named, or a line of them."""

    usage = "COLUMN,ROW[..COLUMN,ROW]"
    examples = ("0,0", "2,1", "0,0..4,3")

    def parse(self, word: str, reader: Reader) -> tuple[Cell, ...]:
        if not (match := re.fullmatch(rf"{_CELL}(?:\.\.{_CELL})?", word)):
            raise RefusalError(f"Write a cell as 3,4 or a line as 3,4..9,4, not '{word:.40}'.")
        if reader.is_for_later:  # The panel may be missing now, or have another size by then.
            return ()
        panel = reader.context.sim.panels[reader.values[0]]
        start = panel.checked((int(match[1]), int(match[2])))
        if not match[3]:
            return (start,)
        return stroke(panel, start, panel.checked((int(match[3]), int(match[4]))))


class Corner(Word[Cell]):
    usage = "at=COLUMN,ROW"
    examples = ("at=1,2",)

    def fits(self, word: str) -> bool:
        return word.startswith("at=")

    def parse(self, word: str, reader: Reader) -> Cell:
        if not (match := re.fullmatch(_CELL, word[3:])):
            raise RefusalError(f"Write the top left cell as at=3,4, not '{word:.40}'.")
        return int(match[1]), int(match[2])


class PatternText(Rest):
    examples = ("bo$2bo$3o!", "x = 2, y = 1, rule = /2/3 AB!")

    def suggest(self, reader: Reader) -> Iterable[str]:
        return [*classics(), *InFile(*SUFFIXES).suggest(reader)]


def _states(reader: Reader) -> Iterable[str]:
    panel = reader.context.sim.panels[reader.values[0]]
    if isinstance(panel, AutomatonPanel):
        return [state.name for state in panel.automaton.rule.states]
    return BLOCK.suggest(reader)


@command("panel draw", PANEL, Text("STATE", _states), Many(Cells()), slow=is_large)
def draw(console: Console, name: str, state: str, lines: tuple[tuple[Cell, ...], ...]) -> str:
    """Put cells in a state, given by name or number; 0,0 is the top left.

    On a slice the state is a block, which goes into the world.
    """
    cells = tuple(dict.fromkeys(chain.from_iterable(lines)))
    console.sim.apply(Paint(name, cells, state))
    return f"Drew {counted(len(cells), 'cell')} on {name}"


@command("panel stamp", PANEL, Maybe(Corner()), PatternText("PATTERN"), slow=True)
def stamp(console: Console, name: str, at: Cell | None, text: str) -> str:
    """Add a built-in pattern, a pattern file or pasted RLE, by default in the middle.

    The pattern brings the rule that it names, and the panel grows if it is too small.
    """
    if not at and (placed := re.fullmatch(rf"(.*\S)\s+at={_CELL}", text, re.IGNORECASE)):
        text, at = placed[1], (int(placed[2]), int(placed[3]))
    console.sim.apply(StampPattern(name, _pattern(console, text), at))
    warm_up_panel(console.sim.panels[name])
    return describe(console.sim.panels[name], "Stamped on ")


@command("panel patterns")
def list_patterns(console: Console) -> str:
    """List the built-in patterns, and who found them."""
    return "\n".join(f"{name}: {each.title} ({each.credit})" for name, each in classics().items())


@command(
    "panel extrude",
    PANEL,
    POSITION,
    Maybe(Integer("LAYERS", 1, TOP - BOTTOM + 1), 32),
    Maybe(BLOCK),
    slow=True,
)
def extrude(
    console: Console, name: str, corner: BlockPos, layers: int, block: BlockState | None
) -> str:
    """Build the coming generations into blocks, a layer each, up from a minimum corner."""
    placed = console.sim.apply(Extrude(name, corner, layers, block))
    return Reply(f"Built {counted(placed, 'block')} in {counted(layers, 'layer')}", changed=placed)


@command(
    "panel export",
    PANEL,
    OutFile(".png", ".gif", ".rle", ".csv"),
    KeyValues(
        {
            "steps": Integer("N", 0, MOST_STEPS),
            "every": Integer("N", 1, MOST_STEPS),
            "scale": Integer("PIXELS", 1, 64),
        }
    ),
    slow=True,
)
def export(console: Console, name: str, path: Path, options: dict[str, Any]) -> str:
    """Write a panel as PNG or RLE, or its next 100 steps as a GIF or a CSV of populations.

    The steps run on a copy. For a slice, which gives PNG and GIF only, they are ticks.
    """
    panel, suffix = console.sim.panels[name], path.suffix.lower()
    options = {"steps": USUAL_STEPS if suffix in (".gif", ".csv") else 0} | options
    if suffix in (".rle", ".csv"):
        panel = console.sim.panels.automaton_panel(name)
    with writing(path) as draft:
        if isinstance(panel, AutomatonPanel):
            Export(colours=panel.palette, grid=panel.grid, **options).write(
                panel.automaton.copy(), draft, console.progress
            )
        else:
            _export_slice(console, panel, draft, **options)
    return Reply(f"Saved {path}", file=str(path))


@command(
    "record panel", PANEL, OutFile(".gif"), Maybe(Integer("STEPS", 0, MOST_STEPS), 100), slow=True
)
def record(console: Console, name: str, path: Path, steps: int) -> str:
    """Record the next generations of a panel, or ticks of a slice, as a GIF, with no window."""
    return export(console, name, path, {"steps": steps})


def _export_slice(
    console: Console,
    panel: Panel,
    path: Path,
    steps: int,
    every: int | None = None,
    scale: int | None = None,
) -> None:
    sim, fitting = console.sim.copy(), fitting_scale(panel.size, scale, panel.grid)

    def after(ticks: Iterable[int]) -> Iterator[IndexedPicture]:
        for tick in ticks:
            with console.on(sim).ticking("Ticking"):
                sim.tick(console.sim.time + tick - sim.time)
            shown = picture(panel, sim.world, fitting)
            yield with_grid(shown) if panel.grid else shown

    if path.suffix.lower() == ".png":
        save_png(next(after([steps])), path)
    else:
        interval = frame_interval(steps, every, panel.size[0] * panel.size[1] * fitting**2)
        save_gif(after([*range(0, steps, interval), steps]), path)


def _pattern(console: Console, text: str) -> Pattern:
    own, name = console.sim.panels.own_rules, unquoted(text)
    if name.lower() in classics():
        return classic(name)
    try:
        path = find(name, console.search_path, SUFFIXES)
    except RefusalError:
        if re.search(r"[$!\n]|x ?=", name):
            _check_nothing_follows(name)
            return parse_pattern(name, own)
        if re.fullmatch(r"\w+", name):
            return classic(name)  # refused, with the nearest names
        raise
    return read_pattern(path, own)


def _check_nothing_follows(rle: str) -> None:
    """A file may have notes after its pattern, but on a command line they are a mistake."""
    if after := re.search(r"[0-9A-Za-z.$]![ \t]*([^!\n]+)\Z", rle):
        raise RefusalError(
            f"The pattern ends at its !, so '{after[1]:.40}' means nothing.", bad_word=after[1]
        )
