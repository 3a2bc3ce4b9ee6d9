"""Draws the text of signs and captions into images."""

from PIL import Image, ImageDraw

from game.sim.signs import Sign
from game.view.client.board_geometry import SIGN_HEIGHT, SIGN_WIDTH
from game.view.ui.canvas import wrap
from game.view.ui.theme import CARD, GOLD, INK, TIDE, Colour, Font, typeface

CAPTION_SIZE = (768, 96)
_SIGN_SIZE = (round(SIGN_WIDTH * 320), round(SIGN_HEIGHT * 320))
_MARGIN = 32
_LONGEST = 1500  # characters of any part of a sign

Row = tuple[str, Colour, Font]


def sign_image(sign: Sign) -> Image.Image:
    """A sign's board, in the largest type that fits."""
    image = Image.new("RGB", _SIGN_SIZE, CARD[:3])
    for size in range(38, 12, -2):
        rows = _sign_rows(sign, size, image.width - 2 * _MARGIN)
        height = sum(font.size * 1.3 for _, _, font in rows)
        if height <= image.height - 2 * _MARGIN:
            break
    draw, y = ImageDraw.Draw(image), max((image.height - height) / 2, _MARGIN)
    for text, colour, font in rows:
        draw.text((_MARGIN, y), text, colour, typeface(font))
        y += font.size * 1.3
    return image


def _sign_rows(sign: Sign, size: int, width: int) -> list[Row]:
    parts = [
        (sign.title, TIDE, Font(round(size * 1.4))),
        (sign.text, INK, Font(size)),
        (sign.command and f"/{sign.command.lstrip('/')}", GOLD, Font(size - 4, mono=True)),
    ]
    rows: list[Row] = []
    for text, colour, font in parts:
        if text:
            rows += [("", colour, Font(size // 3))] if rows else []
            rows += [(line, colour, font) for line in wrap(text[:_LONGEST], width, font)]
    return rows


def caption_image(title: str, figures: str) -> Image.Image:
    """A title, cut short if need be, over a line of figures."""
    image, font = Image.new("RGB", CAPTION_SIZE, CARD[:3]), Font(38)
    first, *rest = wrap(title[:200].replace(" ", "\N{NO-BREAK SPACE}"), image.width - 48, font)
    draw = ImageDraw.Draw(image)
    draw.text((8, 40), first + "…" * bool(rest), TIDE, typeface(font), anchor="ls")
    draw.text((8, 84), figures, INK, typeface(Font(32)), anchor="ls")
    return image
