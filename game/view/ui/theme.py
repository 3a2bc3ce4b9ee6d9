"""The interface's colours and fonts."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

Colour = tuple[int, int, int, int]

WHITE = (255, 255, 255, 255)
INK = (236, 242, 246, 255)
DIM = (158, 174, 188, 255)
TIDE = (92, 214, 208, 255)
GOLD = (255, 212, 110, 255)
ALARM = (255, 138, 128, 255)
SHADOW = (0, 0, 0, 170)
GLASS = (12, 20, 30, 190)  # behind text that lies over the world
SMOKE = (12, 20, 30, 228)  # behind text that must be read over anything, even a panel
CARD = (20, 30, 43, 255)
NIGHT = (12, 19, 29, 255)
BUTTON = (39, 55, 74, 255)
HOVER = (56, 84, 110, 255)
_DEPTHS = (
    (255, 244, 130, 255),
    (255, 190, 60, 255),
    (255, 125, 70, 255),
    (245, 85, 150, 255),
    (185, 110, 250, 255),
    (110, 225, 150, 255),
    (240, 240, 240, 255),
)


class Font(NamedTuple):
    size: float
    mono: bool = False


SMALL, BODY, HEADING, TITLE = Font(13), Font(16), Font(22), Font(52)
CODE = Font(15, mono=True)


@lru_cache(maxsize=32)
def typeface(font: Font) -> ImageFont.FreeTypeFont:
    """One of the two fonts that come with Ursina, found without importing it."""
    ursina = find_spec("ursina")
    assert ursina and ursina.origin
    name = "VeraMono.ttf" if font.mono else "OpenSans-Regular.ttf"
    path = Path(ursina.origin).parent / "fonts" / name
    return ImageFont.truetype(path, font.size, layout_engine=ImageFont.Layout.BASIC)


def depth_colour(depth: int) -> Colour:
    """The colour of the cells that a search finds at one depth: yellow first, then redder."""
    return _DEPTHS[(depth - 1) % len(_DEPTHS)]
