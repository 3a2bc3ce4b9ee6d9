"""Reads the picture that a mod gives for its block."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from game.automata.rule import format_colour
from game.errors import RefusalError
from game.graphics.textures import SIZE

LONGEST_SIDE = 4096


def read_texture(path: Path) -> bytes:
    """The RGBA pixels of a picture file, at the size of a block's face. Clear parts are white."""
    try:
        with Image.open(path) as file:
            if max(file.size) > LONGEST_SIDE:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(file).convert("RGBA")
    except Image.DecompressionBombError:
        raise RefusalError(f"A texture has at most {LONGEST_SIDE} pixels along a side.") from None
    except (OSError, SyntaxError, ValueError) as error:
        why = getattr(error, "strerror", None) or "it is not a picture, or it is damaged"
        raise RefusalError(f"Cannot read the texture {path}: {why}.") from None
    opaque = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return opaque.resize((SIZE, SIZE), Image.Resampling.BOX).tobytes()


def mean_colour(texture: bytes) -> str:
    red, green, blue, _ = np.frombuffer(texture, np.uint8).reshape(-1, 4).mean(axis=0)
    return format_colour((round(red), round(green), round(blue)))
