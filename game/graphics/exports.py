"""Write an automaton's run as PNG, animated GIF, RLE or CSV, with no OpenGL."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from game.automata import Automaton, Rule, write_rle
from game.automata.automaton import Window
from game.automata.rule import Colour
from game.errors import RefusalError
from game.graphics.panel_pictures import Picture, automaton_picture

MOST_PIXELS_A_SIDE = 16_384
MOST_GIF_PIXELS = 2**29  # in all frames together, as the encoder holds them all
USUAL_FRAMES = 300  # at most, unless the generations between frames are given
USUAL_PIXELS_A_SIDE = 640
FRAME_MILLISECONDS = 50  # a game tick

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Export:
    """How to write a run. The file's suffix chooses the format."""

    steps: int
    colours: Sequence[Colour]
    every: int | None = None  # generations between the frames of a GIF or the rows of a CSV
    scale: int | None = None  # pixels along the side of a cell
    window: Window | None = None  # the cells that a picture shows; by default, all

    def write(self, automaton: Automaton[Rule], path: Path, progress: Progress) -> None:
        """Step the automaton, and write all of the run (GIF, CSV) or its end (PNG, RLE)."""
        suffix = path.suffix.lower()
        if suffix == ".csv":
            self._write_populations(automaton, path, progress)
        elif suffix == ".rle":
            run(automaton, self.steps, progress)
            path.write_text(write_rle(automaton), "utf-8", newline="\n")
        else:
            self._write_pictures(automaton, path, progress)

    def _write_populations(
        self, automaton: Automaton[Rule], path: Path, progress: Progress
    ) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(["generation", "population", *(s.name for s in automaton.rule.states)])
            for _ in stages(automaton, self.steps, self.every or 1, progress):
                counts = automaton.populations
                table.writerow([automaton.generation, sum(counts[1:]), *counts])

    def _write_pictures(self, automaton: Automaton[Rule], path: Path, progress: Progress) -> None:
        rows, columns = self.window or (slice(0, automaton.height), slice(0, automaton.width))
        size = columns.stop - columns.start, rows.stop - rows.start
        scale = fitting_scale(size, self.scale)
        if path.suffix.lower() == ".png":
            run(automaton, self.steps, progress)
            save_png(automaton_picture(automaton, self.colours, scale, self.window), path)
        else:
            every = frame_interval(self.steps, self.every, size[0] * size[1] * scale**2)
            moments = stages(automaton, self.steps, every, progress)
            frames = (
                automaton_picture(automaton, self.colours, scale, self.window) for _ in moments
            )
            save_gif(frames, path)


def run(automaton: Automaton[Rule], steps: int, progress: Progress) -> None:
    """Step, reporting progress between short slices."""
    for _ in stages(automaton, steps, max(steps, 1), progress):
        pass


def stages(
    automaton: Automaton[Rule], steps: int, every: int, progress: Progress
) -> Iterator[None]:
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


def fitting_scale(size: tuple[int, int], wanted: int | None) -> int:
    scale = wanted or min(max(USUAL_PIXELS_A_SIDE // max(size), 1), 16)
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


def save_png(picture: Picture, path: Path) -> None:
    _image(picture).save(path, "PNG", compress_level=3)


def save_gif(pictures: Iterable[Picture], path: Path) -> None:
    frames = map(_image, pictures)
    next(frames).save(
        path,
        "GIF",
        save_all=True,
        append_images=frames,
        duration=FRAME_MILLISECONDS,
        loop=0,
        optimize=False,
    )


def _image(picture: Picture) -> Image.Image:
    image = Image.fromarray(picture.pixels)
    image.putpalette(picture.palette.tobytes())
    return image
