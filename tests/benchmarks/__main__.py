"""Run the benchmarks beside their peers, and print the tables of docs/performance.md."""

from importlib import import_module
from pathlib import Path

import click

TOPICS = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
@click.option("--quick", is_flag=True, help="Tiny inputs, only to see that the benchmarks run.")
def main(topics, quick):
    for topic in topics or TOPICS:
        print(f"\n### {topic.capitalize()}\n")
        print("| Work | Tidecell | Against | Theirs | Ratio | Target |\n|---|--:|---|--:|--:|---|")
        for figure in import_module(f"tests.benchmarks.bench_{topic}").figures(quick):
            print(row(figure), flush=True)


def row(figure):
    """A ratio above 1 is in our favour, whether the figure is a rate or a cost."""
    theirs = ratio = ""
    if figure.theirs is not None:
        is_rate = figure.unit.endswith("/s")
        times = figure.ours / figure.theirs if is_rate else figure.theirs / figure.ours
        theirs, ratio = quantity(figure.theirs, figure.unit), f"{quantity(times, '')}x"
    cells = [figure.work, quantity(figure.ours, figure.unit), figure.peer, theirs, ratio]
    return f"| {' | '.join([*cells, figure.target])} |"


def quantity(number, unit):
    digits = f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
    return f"{digits} {unit}".strip()


main()
