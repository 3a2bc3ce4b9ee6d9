"""`tidecell automaton`: run an automaton with no world, and write what it does."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from game.cli.progress import Bar
from game.errors import RefusalError

if TYPE_CHECKING:
    from game.automata import Automaton, Pattern, Rule
    from game.automata.automaton import Window

FORMATS = ".png", ".gif", ".rle", ".csv"
USUAL_STEPS = 100
MOST_ROOM = 2048  # cells left round a pattern whose grid is not given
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
@click.option("--every", type=_COUNT, help="Generations between a GIF's frames or a CSV's rows.")
@click.option("--scale", type=_COUNT, help="Pixels along the side of a cell.")
@click.option(
    "--colours",
    "--colors",
    default="own",
    metavar="SCHEME",
    help="own, black_on_white, green_on_black, colour_blind, or #rrggbb,#rrggbb...",
)
def automaton(
    source: tuple[str, ...],
    size: Size | None,
    steps: int | None,
    edges: str | None,
    seed: int,
    density: float | None,
    out: Path | None,
    every: int | None,
    scale: int | None,
    colours: str,
) -> None:
    """Run a rule, a pattern file or a built-in pattern, with no window.

    \b
    tidecell automaton W30 --size 400x200 --out rule30.png
    tidecell automaton forest_fire p=0.01 --steps 2000 --out fire.csv
    tidecell automaton gun.rle --steps 120 --out gun.gif
    """
    from game.automata.colours import checked_scheme, palette
    from game.automata.patterns.finding import find_pattern
    from game.console.files import writing
    from game.graphics.exports import Export, run

    text, scheme = " ".join(source), checked_scheme(colours)
    if pattern := find_pattern(text, [Path()]):
        if out and out.exists() and Path(text).exists() and out.samefile(text):
            raise RefusalError(f"{out} is the pattern being read; write to another file.")
        steps = USUAL_STEPS if steps is None else steps
        grid = _holding(pattern, size, steps, edges, seed)
    else:
        grid, steps = _started(text, size, steps, edges, seed)
    if density is not None:
        grid.randomise(density)
    with Bar() as bar:
        if out is None:
            run(grid, steps, bar)
        else:
            is_roomy = pattern and not size and ":" not in pattern.rule
            is_cropped = is_roomy and out.suffix.lower() in (".png", ".gif")
            window = _visited(grid.copy(), steps, bar) if is_cropped else None
            with writing(out) as draft:
                Export(steps, palette(grid.rule, scheme), every, scale, window).write(
                    grid, draft, bar
                )
    click.echo(
        f"{grid.rule} on {grid.width}x{grid.height}: generation {grid.generation}, "
        f"population {grid.population}" + (f". Wrote {out}" if out else "")
    )


def _started(
    text: str, size: Size | None, steps: int | None, edges: str | None, seed: int
) -> tuple["Automaton[Rule]", int]:
    """A rule's usual start, and the steps. An elementary rule fills its picture by default."""
    from game.automata import create, parse_rule
    from game.automata.making import USUAL_SIDE

    is_elementary = parse_rule(text).family == "elementary"
    if is_elementary and not size:
        rows = min(USUAL_STEPS if steps is None else steps, MOST_ROOM) + 1
        size = 2 * rows - 1, rows
    grid = create(text, *size or (USUAL_SIDE, USUAL_SIDE), edges, seed)
    usual = grid.height - 1 if is_elementary else USUAL_STEPS
    return grid, usual if steps is None else steps


def _holding(
    pattern: "Pattern", size: Size | None, steps: int, edges: str | None, seed: int
) -> "Automaton[Rule]":
    """A grid with the pattern in its middle: by default, one whose edges the run cannot reach."""
    from game.automata.automaton import MOST_SIDE
    from game.automata.making import blank, middle
    from game.automata.spelling import parse_bounded_rule

    rule, bounds = parse_bounded_rule(pattern.rule)
    room = min(steps * getattr(rule, "reach", 1) + 8, MOST_ROOM)
    room = 8 if rule.title == "wireworld" else room  # a circuit does not grow
    own = pattern.width, pattern.height
    wanted = size or (bounds and bounds[:2]) or [min(side + 2 * room, MOST_SIDE) for side in own]
    width, height = map(max, wanted, own)
    usual_edges = bounds.edges if bounds else rule.usual_edges if size else "dead"
    grid = blank(rule, width, height, edges or usual_edges, seed)
    grid.stamp(pattern, *middle(grid, pattern))
    return grid


def _visited(grid: "Automaton[Rule]", steps: int, bar: Bar) -> "Window":
    """The part of the grid in which the run is seen, with a little room round it."""
    import numpy as np

    from game.automata.automaton import occupied
    from game.graphics.exports import stages

    seen = np.zeros_like(grid.cells)
    for _ in stages(grid, steps, max(steps // 16, 1), bar):
        seen |= grid.cells
    rows, columns = (
        slice(max(span.start - 8, 0), min(span.stop + 8, side))
        for span, side in zip(occupied(seen), seen.shape)
    )
    return rows, columns
