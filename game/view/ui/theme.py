"""The interface's colours and type."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

Color = tuple[int, int, int, int]

WHITE = (255, 255, 255, 255)
INK = (236, 242, 246, 255)
DIM = (158, 174, 188, 255)
TIDE = (92, 214, 208, 255)
GOLD = (255, 212, 110, 255)
ALARM = (255, 138, 128, 255)
SHADOW = (0, 0, 0, 170)
GLASS = (12, 20, 30, 190)  # behind text that lies over the world
CARD = (20, 30, 43, 255)
NIGHT = (12, 19, 29, 255)
BUTTON = (39, 55, 74, 255)
HOVER = (56, 84, 110, 255)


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


def faded(color: Color, opacity: float) -> Color:
    return color[0], color[1], color[2], round(color[3] * min(max(opacity, 0), 1))
