"""The small pictures that the interface is made of. Each is a value that can draw itself."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from game.view.ui.theme import Font, typeface

CLEAR = (255, 255, 255, 0)  # white, so that a smoothed edge does not turn grey


class Sprite(Protocol):
    def __hash__(self) -> int: ...

    def draw(self) -> Image.Image: ...


@dataclass(frozen=True)
class Disc:
    """A white disc, whose quarters round the corners of boxes and whose middle fills them."""

    radius: int

    def draw(self) -> Image.Image:
        large = Image.new("L", (self.radius * 8,) * 2)
        ImageDraw.Draw(large).ellipse((0, 0, large.width - 1, large.height - 1), 255)
        return _white(large.reduce(4))


@dataclass(frozen=True)
class Ball:
    """A glossy sphere, lit from the upper left."""

    colour: tuple[int, int, int]
    size: int = 64

    def draw(self) -> Image.Image:
        y, x = (np.indices((self.size,) * 2) + 0.5) / self.size * 2 - 1
        z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
        lit = np.maximum(0.7 * z - 0.45 * x - 0.55 * y, 0)[..., None]
        shade = np.multiply(self.colour, 0.45 + 0.55 * lit) + 200 * lit**40
        image = Image.fromarray(np.minimum(shade, 255).astype(np.uint8))
        image.putalpha(Disc(self.size // 2).draw().getchannel("A"))
        return image


@dataclass(frozen=True)
class Square:
    def draw(self) -> Image.Image:
        return _white(Image.new("L", (8, 8), 255))


@dataclass(frozen=True)
class Glyph:
    char: str
    font: Font  # its size in pixels

    def draw(self) -> Image.Image:
        left, top, right, bottom = self.box
        mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
        ImageDraw.Draw(mask).text((-left, -top), self.char, 255, self._face, anchor="ls")
        return _white(mask)

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Where the ink lies, from the pen's place on the baseline."""
        left, top, right, bottom = map(int, self._face.getbbox(self.char, anchor="ls"))
        return left, top, right, bottom

    @property
    def _face(self) -> ImageFont.FreeTypeFont:
        # The fixed-width font has little beyond Latin-1; the other has Greek and Cyrillic.
        return typeface(self.font if self.char <= "\xff" else Font(self.font.size))


@lru_cache(maxsize=4096)
def advance(char: str, font: Font) -> int:
    """How many pixels the pen moves for a character."""
    return round(typeface(font).getlength("0" if font.mono else char))


def _white(mask: Image.Image) -> Image.Image:
    image = Image.new("RGBA", mask.size, CLEAR)
    image.putalpha(mask)
    return image
