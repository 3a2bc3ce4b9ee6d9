"""Pictures of cells, as indices into a palette."""

from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.automata.rule import Colour
from game.errors import RefusalError

if TYPE_CHECKING:
    from PIL import Image

Pixels = NDArray[np.uint8]

LONGEST_SIDE = 16_384  # of a picture, in pixels
_FINE_SIDE = 720  # A picture is enlarged up to this many pixels to show fine detail.
_MOST_SCALE = 8


class IndexedPicture(NamedTuple):
    pixels: Pixels  # [row, column], row 0 on top: indices into the palette
    palette: Pixels  # [256, 3]
    scale: int  # pixels along each side of a cell

    def image(self) -> "Image.Image":
        from PIL import Image  # only now, since most programs draw nothing

        image = Image.fromarray(self.pixels)
        image.putpalette(self.palette.tobytes())
        return image


def checked_picture_size(size: Any, longest: int = LONGEST_SIDE) -> tuple[int, int]:
    sides = list(size) if isinstance(size, tuple | list) else []
    if len(sides) != 2 or not all(
        isinstance(n, Integral) and 1 <= int(n) <= longest for n in sides
    ):
        raise RefusalError(
            f"A size is (width, height), each from 1 to {longest:,} pixels, not {size!r:.40}."
        )
    return int(sides[0]), int(sides[1])


def fine_scale(width: int, height: int) -> int:
    return min(max(_FINE_SIDE // max(width, height), 1), _MOST_SCALE)


def enlarged(cells: Pixels, scale: int) -> Pixels:
    return cells if scale == 1 else cells.repeat(scale, axis=1).repeat(scale, axis=0)


def palette_of(colours: Sequence[Colour]) -> Pixels:
    palette = np.zeros((256, 3), np.uint8)
    palette[: len(colours)] = colours
    return palette


def ball(radius: int) -> NDArray[np.bool_]:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return x * x + y * y <= radius * radius + radius // 2


def arrow(radius: int) -> NDArray[np.bool_]:
    """An arrow that points up."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return np.where(y <= 0, abs(x) <= y + radius, abs(x) <= radius // 3)


def draw_shape(
    pixels: Pixels, centres: NDArray[np.float64], shape: NDArray[np.bool_], index: int
) -> None:
    """Draw a square shape at each (x, y)."""
    offsets = np.argwhere(shape) - len(shape) // 2
    points = (centres[:, None, ::-1].astype(int) + offsets).reshape(-1, 2)
    rows, columns = points[((points >= 0) & (points < pixels.shape)).all(axis=1)].T
    pixels[rows, columns] = index
