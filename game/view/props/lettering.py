"""The writing on signs and captions."""

from PIL import Image, ImageDraw

from game.sim.signs import Sign
from game.view.faces import SIGN_HEIGHT, SIGN_WIDTH
from game.view.ui.canvas import wrap
from game.view.ui.sprites import advance
from game.view.ui.theme import CARD, DIM, GOLD, INK, TIDE, Color, Font, typeface

CAPTION_SIZE = (768, 48)
_SIGN_SIZE = (round(SIGN_WIDTH * 320), round(SIGN_HEIGHT * 320))
_MARGIN = 32
_LONGEST = 1500  # characters of any part of a sign

Row = tuple[str, Color, Font]


def sign_image(sign: Sign) -> Image.Image:
    """A sign's board, in the largest type that fits."""
    image = Image.new("RGB", _SIGN_SIZE, CARD[:3])
    for size in range(38, 12, -2):
        rows = _sign_rows(sign, size, image.width - 2 * _MARGIN)
        height = sum(font.size * 1.3 for _, _, font in rows)
        if height <= image.height - 2 * _MARGIN:
            break
    draw, y = ImageDraw.Draw(image), max((image.height - height) / 2, _MARGIN)
    for text, color, font in rows:
        draw.text((_MARGIN, y), text, color, typeface(font))
        y += font.size * 1.3
    return image


def _sign_rows(sign: Sign, size: int, width: int) -> list[Row]:
    parts = [
        (sign.title, TIDE, Font(round(size * 1.4))),
        (sign.text, INK, Font(size)),
        (sign.command and f"/{sign.command.lstrip('/')}", GOLD, Font(size - 4, mono=True)),
    ]
    rows: list[Row] = []
    for text, color, font in parts:
        if text:
            rows += [("", color, Font(size // 3))] if rows else []
            rows += [(line, color, font) for line in wrap(text[:_LONGEST], width, font)]
    return rows


def caption_image(title: str, figures: str) -> Image.Image:
    """A title on the left, cut short if need be, and figures on the right."""
    image, font = Image.new("RGB", CAPTION_SIZE, CARD[:3]), Font(28)
    room = image.width - sum(advance(char, font) for char in figures) - 64
    first, *rest = wrap(title[:200], max(room, 60), font)
    draw, middle = ImageDraw.Draw(image), image.height / 2
    draw.text((8, middle), first + "…" * bool(rest), INK, typeface(font), anchor="lm")
    draw.text((image.width - 8, middle), figures, DIM, typeface(font), anchor="rm")
    return image
