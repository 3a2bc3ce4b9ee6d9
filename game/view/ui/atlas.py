"""Turns a canvas's marks into triangles over one picture that holds every sprite."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from game.view.ui.canvas import Curve, FilledRect, Mark, Stamp, TextRun
from game.view.ui.sprites import Disc, Glyph, Sprite, Square, advance

Quad = tuple[float, ...]  # left, top, right, bottom in the window; the same in the atlas
Floats = NDArray[np.float32]

# The columns of a quad and its colour that make up x, y, u, v, r, g, b, a of six vertices.
_CORNERS = [(0, 1), (0, 3), (2, 3), (0, 1), (2, 3), (2, 1)]
_VERTICES = np.array([(x, y, x + 4, y + 4, 8, 9, 10, 11) for x, y in _CORNERS])
_MARKS_KEPT = 4096


class _FullError(Exception):
    """No room for one more sprite."""


class Atlas:
    def __init__(self, side: int = 512) -> None:
        self._clear(side)

    def triangles(self, marks: Sequence[Mark]) -> Floats:
        """Six vertices for each quad, in pixels of the window and of `self.pixels`."""
        if len(self._quads) > _MARKS_KEPT:
            self._quads.clear()
        side = len(self.pixels)
        while True:
            try:
                quads = [self._quads_of(mark) for mark in marks]
            except _FullError:
                self._clear(side)  # first drop what earlier frames needed, and only then grow
                side *= 2
            else:
                joined = np.concatenate([np.empty((0, 12), np.float32), *quads])
                return np.ascontiguousarray(joined[:, _VERTICES]).reshape(-1, 8)

    def _clear(self, side: int) -> None:
        self.pixels = np.zeros((side, side, 4), np.uint8)
        self.changed = True
        self._places: dict[Sprite, Quad] = {}
        self._glyphs: dict[tuple[str, object], tuple[int, int, Quad]] = {}
        self._quads: dict[Mark, Floats] = {}
        self._x = self._shelf_top = self._shelf_bottom = 0

    def _quads_of(self, mark: Mark) -> Floats:
        if mark not in self._quads:
            match mark:
                case FilledRect():
                    quads = self._fill(mark)
                case TextRun():
                    quads = self._words(mark)
                case Curve():
                    quads = self._curve(mark)
                case Stamp():
                    quads = [_placed(mark.x, mark.y, self._place(mark.sprite))]
            rows = [quad + mark.colour for quad in quads]
            self._quads[mark] = np.array(rows, np.float32).reshape(-1, 12)
        return self._quads[mark]

    def _fill(self, mark: FilledRect) -> list[Quad]:
        """A rounded rectangle, made of a disc that is cut in nine and stretched in the middle."""
        rect, _, radius = mark
        if not radius:
            return [(rect.x, rect.y, rect.right, rect.bottom, *self._white())]
        u, v, _, _ = self._place(Disc(radius))
        xs = (rect.x, rect.x + radius, rect.right - radius, rect.right)
        ys = (rect.y, rect.y + radius, rect.bottom - radius, rect.bottom)
        cuts = (0, radius, radius, 2 * radius)
        return [
            (xs[i], ys[j], xs[i + 1], ys[j + 1])
            + (u + cuts[i], v + cuts[j], u + cuts[i + 1], v + cuts[j + 1])
            for i, j in product(range(3), repeat=2)
        ]

    def _curve(self, mark: Curve) -> list[Quad]:
        """A stepped line: a level stroke to each point, and an upright one there."""
        white, weight = self._white(), mark.weight
        return [
            (*box, *white)
            for (left, before), (right, after) in pairwise(mark.points)
            for box in (
                (left, before, right, before + weight),
                (right - weight, min(before, after), right, max(before, after) + weight),
            )
        ]

    def _white(self) -> Quad:
        u, v, _, _ = self._place(Square())
        return u + 1, v + 1, u + 1, v + 1

    def _words(self, mark: TextRun) -> list[Quad]:
        quads, pen = [], mark.x
        for char in mark.text:
            if char != " " and char.isprintable():
                if (char, mark.font) not in self._glyphs:
                    glyph = Glyph(char, mark.font)
                    self._glyphs[char, mark.font] = (*glyph.box[:2], self._place(glyph))
                left, top, place = self._glyphs[char, mark.font]
                quads.append(_placed(pen + left, mark.baseline + top, place))
            pen += advance(char, mark.font)
        return quads

    def _place(self, sprite: Sprite) -> Quad:
        """Where a sprite is in the atlas. A new one is added to the current row."""
        if sprite not in self._places:
            image, side = sprite.draw(), len(self.pixels)
            if self._x + image.width > side:
                self._x, self._shelf_top = 0, self._shelf_bottom
            left, top = self._x, self._shelf_top
            right, bottom = left + image.width, top + image.height
            if max(right, bottom) > side:
                raise _FullError
            self.pixels[top:bottom, left:right] = np.asarray(image)
            self._x, self._shelf_bottom = right, max(self._shelf_bottom, bottom)
            self._places[sprite] = (left, top, right, bottom)
            self.changed = True
        return self._places[sprite]


def _placed(x: int, y: int, place: Quad) -> Quad:
    left, top, right, bottom = place
    return (x, y, x + right - left, y + bottom - top, *place)
