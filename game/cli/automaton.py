"""`tidecell automaton`: run an automaton with no world, and write what it does."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from game.cli.opening import mod_option
from game.cli.progress import ProgressBar
from game.errors import RefusalError

if TYPE_CHECKING:
    from game.automata import Automaton, Pattern, Rule
    from game.graphics.exports import Runnable

FORMATS = ".png", ".gif", ".rle", ".csv"
USUAL_STEPS = 100
MOST_SOUP_ROWS = 2049  # in the picture of an elementary rule that starts from a random row
_COUNT = click.IntRange(1, 2**62)

Size = tuple[int, int]


def _size(context: click.Context, option: click.Parameter, text: str | None) -> Size | None:
    from game.automata.automaton import parse_size

    return None if text is None else parse_size(text)


def _out(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in FORMATS:
        raise click.BadParameter(f"its name must end in {', '.join(FORMATS)}.")
    return path


@click.command()
@click.argument("source", metavar="RULE_OR_FILE", nargs=-1, required=True)
@click.option("--size", metavar="WxH", callback=_size, help="The grid. A larger pattern grows it.")
@click.option("--steps", type=click.IntRange(0, 2**62), help="Generations to run: 100 by default.")
@click.option("--edges", type=click.Choice(["wrap", "dead"], case_sensitive=False))
@click.option("--seed", type=int, default=0, help="Decides the soup, and every chance.")
@click.option("--density", type=float, help="Start from a soup in which this share of cells lives.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_out,
    help="A .png or .rle of the last generation, or a .gif or .csv of the whole run.",
)
@click.option("--overwrite", is_flag=True, help="Let --out replace an existing file.")
@click.option("--every", type=_COUNT, help="Generations between a GIF's frames or a CSV's rows.")
@click.option("--scale", type=_COUNT, help="Pixels along the side of a cell.")
@click.option(
    "--colours",
    "--colors",
    default="own",
    metavar="SCHEME",
    help="own, black_on_white, green_on_black, colour_blind, or #rrggbb,#rrggbb...",
)
@mod_option
def automaton(
    source: tuple[str, ...],
    size: Size | None,
    steps: int | None,
    edges: str | None,
    seed: int,
    density: float | None,
    out: Path | None,
    overwrite: bool,
    every: int | None,
    scale: int | None,
    colours: str,
) -> None:
    """Run a rule, a pattern file or a built-in pattern, with no window.

    A pattern runs on an unbounded plane, unless --size or its own rule gives it a grid.

    \b
    tidecell automaton W30 --size 400x200 --out rule30.png
    tidecell automaton forest_fire p=0.01 --steps 2000 --out fire.csv
    tidecell automaton gun.rle --steps 120 --out gun.gif
    """
    from game.automata.colours import checked_scheme, palette
    from game.automata.patterns.lookup import find_pattern
    from game.automata.unbounded import Unbounded
    from game.console.files import destination, writing
    from game.graphics.exports import Export, run

    text, scheme = " ".join(source), checked_scheme(colours)
    pattern = find_pattern(text, [Path()])
    if pattern and out and out.exists() and Path(text).exists() and out.samefile(text):
        raise RefusalError(f"{out} is the pattern being read; write to another file.")
    out = out and destination(out, overwrite)
    if pattern and density is None:
        steps = USUAL_STEPS if steps is None else steps
        grid = _holding(pattern, size, steps, edges, seed)
    else:  # A soup takes the place of a pattern's cells.
        grid, steps = _started(pattern.rule if pattern else text, size, steps, edges, seed, density)
    with ProgressBar() as bar:
        if out is None:
            run(grid, steps, bar)
        else:
            with writing(out) as draft:
                Export(steps, palette(grid.rule, scheme), every, scale).write(grid, draft, bar)
    where = "an unbounded plane" if isinstance(grid, Unbounded) else f"{grid.width}x{grid.height}"
    click.echo(
        f"{grid.rule} on {where}: generation {grid.generation}, "
        f"population {grid.population}" + (f". Wrote {out}" if out else "")
    )


def _started(
    text: str,
    size: Size | None,
    steps: int | None,
    edges: str | None,
    seed: int,
    density: float | None,
) -> tuple["Automaton[Rule]", int]:
    """A rule's usual start, and the steps. An elementary rule fills its picture by default."""
    from game.automata import create
    from game.automata.factory import USUAL_SIDE
    from game.automata.rule_strings import parse_bounded_rule

    rule, bounds = parse_bounded_rule(text)
    is_elementary = rule.family == "elementary"
    if is_elementary and not (size or bounds):
        rows = (USUAL_STEPS if steps is None else steps) + 1
        is_soup = density is not None or rule.parameters["start"] == "random"
        size = _light_cone(1, min(rows, MOST_SOUP_ROWS) if is_soup else rows)
    grid = create(text, *size or (USUAL_SIDE, USUAL_SIDE), edges, seed)
    if density is not None:
        grid.randomise(density)
    usual = grid.height - 1 if is_elementary else USUAL_STEPS
    return grid, usual if steps is None else steps


def _holding(
    pattern: "Pattern", size: Size | None, steps: int, edges: str | None, seed: int
) -> "Runnable":
    """The pattern in the middle of the grid that is asked for, or else with no edge in reach."""
    from game.automata.factory import blank, middle
    from game.automata.families.elementary import ElementaryRule
    from game.automata.rule_strings import parse_bounded_rule
    from game.automata.unbounded import Unbounded, endless

    rule, bounds = parse_bounded_rule(pattern.rule)
    if not (size := size or (bounds and bounds[:2])):
        if not isinstance(rule, ElementaryRule):
            return Unbounded(pattern, rule, seed)
        if steps and rule.number % 2:  # Three dead cells give a live one.
            raise endless(rule, 1)
        size = _light_cone(pattern.width, steps + 1)
    width, height = map(max, size, (pattern.width, pattern.height))
    grid = blank(rule, width, height, edges or (bounds.edges if bounds else rule.usual_edges), seed)
    grid.stamp(pattern, *middle(grid, pattern))
    return grid


def _light_cone(width: int, rows: int) -> Size:
    """The grid that holds all that an elementary rule can make of a row of cells."""
    from game.automata.automaton import MOST_SIDE
    from game.automata.unbounded import ASK_FOR_A_SIZE

    if (needed := width + 2 * (rows - 1)) > MOST_SIDE:
        raise RefusalError(
            f"The run needs a grid {needed:,} cells wide, and the limit is {MOST_SIDE:,}. "
            + ASK_FOR_A_SIZE
        )
    return needed, rows
