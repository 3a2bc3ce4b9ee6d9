"""Writes an automaton's run as PNG, animated GIF, RLE or CSV, with no OpenGL."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path

from game.automata import Automaton, Rule, write_rle
from game.automata.automaton import Window
from game.automata.pictures import IndexedPicture
from game.automata.rule import Colour
from game.automata.unbounded import Unbounded
from game.errors import RefusalError
from game.graphics.panel_pictures import with_grid

MOST_PIXELS_A_SIDE = 16_384
MOST_GIF_PIXELS = 2**29  # in all frames together, as the encoder holds them all
USUAL_FRAMES = 300  # at most, unless the generations between frames are given
USUAL_PIXELS_A_SIDE = 640
LEAST_GRID_SCALE = 4  # pixels along a cell that has grid lines, unless the scale is given
BORDER = 8  # cells round the picture of a pattern on an unbounded plane
FRAME_MILLISECONDS = 50  # a game tick

Progress = Callable[[str, int, int], None]
Runnable = Automaton[Rule] | Unbounded


@dataclass(frozen=True)
class Export:
    """How to write a run. The file's suffix chooses the format."""

    steps: int
    colours: Sequence[Colour]
    every: int | None = None  # generations between the frames of a GIF or the rows of a CSV
    scale: int | None = None  # pixels along the side of a cell
    grid: bool = False  # whether a picture has lines between the cells

    def write(self, automaton: Runnable, path: Path, progress: Progress) -> None:
        """Step the automaton, and write all of the run (GIF, CSV) or its end (PNG, RLE)."""
        suffix = path.suffix.lower()
        if suffix == ".csv":
            self._write_populations(automaton, path, progress)
        elif suffix == ".rle":
            run(automaton, self.steps, progress)
            text = automaton.rle() if isinstance(automaton, Unbounded) else write_rle(automaton)
            path.write_text(text, "utf-8", newline="\n")
        elif suffix == ".png":
            self._write_png(automaton, path, progress)
        else:
            self._write_gif(automaton, path, progress)

    def _write_populations(self, automaton: Runnable, path: Path, progress: Progress) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(["generation", "population", *(s.name for s in automaton.rule.states)])
            for _ in stages(automaton, self.steps, self.every or 1, progress):
                counts = automaton.populations
                table.writerow([automaton.generation, sum(counts[1:]), *counts])

    def _write_png(self, automaton: Runnable, path: Path, progress: Progress) -> None:
        self._scale_of(_frame(automaton))  # A picture that is too large is refused before the run.
        run(automaton, self.steps, progress)
        if isinstance(automaton, Unbounded):
            automaton.check_finite()
        save_png(self._picture(automaton, _frame(automaton)), path)

    def _write_gif(self, automaton: Runnable, path: Path, progress: Progress) -> None:
        window = _frame(automaton)
        if isinstance(automaton, Unbounded):
            window = self._visited(automaton, progress)
        moments = stages(automaton, self.steps, self._interval(window), progress)
        save_gif((self._picture(automaton, window) for _ in moments), path)

    def _visited(self, plane: Unbounded, progress: Progress) -> Window:
        """A window that holds the pattern in every frame of a GIF, found by trial runs."""
        window, tried = _frame(plane), 0
        while (every := self._interval(window)) != tried:  # A larger window may mean fewer frames.
            trial, tried = plane.copy(), every
            for _ in stages(trial, self.steps, every, progress):
                window = _around(window, _frame(trial))
                self._interval(window)  # refused as soon as it is too large
            trial.check_finite()
        return window

    def _picture(self, automaton: Runnable, window: Window) -> IndexedPicture:
        scale = self._scale_of(window)
        cells = automaton.reframed(window) if isinstance(automaton, Unbounded) else automaton
        shown = cells.indexed_picture(self.colours, scale)
        return with_grid(shown) if self.grid else shown

    def _scale_of(self, window: Window) -> int:
        return fitting_scale(_size(window), self.scale, self.grid)

    def _interval(self, window: Window) -> int:
        pixels = prod(_size(window)) * self._scale_of(window) ** 2
        return frame_interval(self.steps, self.every, pixels)


def run(automaton: Runnable, steps: int, progress: Progress) -> None:
    """Step, reporting progress between short slices."""
    for _ in stages(automaton, steps, max(steps, 1), progress):
        pass


def stages(automaton: Runnable, steps: int, every: int, progress: Progress) -> Iterator[None]:
    """Step, pausing at the start, after every so many generations, and at the end."""
    yield
    done = 0
    while done < steps:
        now = min(steps - done, every - done % every, automaton.stride)
        automaton.step(now)
        done += now
        progress("Stepping", done, steps)
        if done % every == 0 or done == steps:
            yield


def fitting_scale(size: tuple[int, int], wanted: int | None, grid: bool = False) -> int:
    """The pixels along each side of a cell: the number wanted, or else one that suits the size."""
    if grid and wanted == 1:
        raise RefusalError("Grid lines would hide every cell: raise the scale, or set grid=false.")
    least = LEAST_GRID_SCALE if grid else 1
    scale = wanted or min(max(USUAL_PIXELS_A_SIDE // max(size), least), 16)
    if scale * max(size) > MOST_PIXELS_A_SIDE:
        raise RefusalError(f"A picture has at most {MOST_PIXELS_A_SIDE:,} pixels along a side.")
    return scale


def frame_interval(steps: int, wanted: int | None, pixels: int) -> int:
    """The steps between the frames of a GIF whose frames have so many pixels."""
    most_frames = MOST_GIF_PIXELS // pixels
    every = wanted or max(-(-steps // max(min(USUAL_FRAMES, most_frames - 1), 1)), 1)
    if 1 + -(-steps // every) > most_frames:
        raise RefusalError(f"The limit for a GIF of this size is {most_frames:,} frames.")
    return every


def save_png(picture: IndexedPicture, path: Path) -> None:
    picture.image().save(path, "PNG", compress_level=3)


def save_gif(pictures: Iterable[IndexedPicture], path: Path) -> None:
    frames = map(IndexedPicture.image, pictures)
    next(frames).save(
        path,
        "GIF",
        save_all=True,
        append_images=frames,
        duration=FRAME_MILLISECONDS,
        loop=0,
        optimize=False,
    )


def _frame(automaton: Runnable) -> Window:
    """What a picture shows: a whole grid, or a pattern with a border round it."""
    if not isinstance(automaton, Unbounded):
        return slice(0, automaton.height), slice(0, automaton.width)
    rows, columns = (slice(s.start - BORDER, s.stop + BORDER) for s in automaton.bounding_box())
    return rows, columns


def _around(one: Window, other: Window) -> Window:
    rows, columns = (slice(min(a.start, b.start), max(a.stop, b.stop)) for a, b in zip(one, other))
    return rows, columns


def _size(window: Window) -> tuple[int, int]:
    rows, columns = window
    return columns.stop - columns.start, rows.stop - rows.start
