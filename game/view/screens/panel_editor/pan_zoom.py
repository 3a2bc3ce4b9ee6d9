"""Zooming and panning over a grid of cells."""

import math

from game.view.ui.canvas import Point, Rect

LARGEST_CELL = 64  # units


class PanZoom:
    """Fits a grid into a frame, enlarged `zoom` times about the point `focus` of the picture."""

    def __init__(self) -> None:
        self.frame, self.size = Rect(0, 0, 1, 1), (1, 1)
        self.zoom = 1.0
        self._focus = (0.5, 0.5)  # as shares of the picture's width and height

    @property
    def cell_side(self) -> float:
        return self.zoom * min(self.frame.width / self.size[0], self.frame.height / self.size[1])

    @property
    def picture(self) -> Rect:
        """The whole grid, which never leaves a gap at a side of the frame that it could fill."""
        width, height = (count * self.cell_side for count in self.size)
        x, y = (
            middle - length * focus
            for middle, length, focus in zip(self.frame.middle, (width, height), self._kept_focus())
        )
        return Rect(x, y, width, height)

    @property
    def shown(self) -> Rect:
        return self.picture.within(self.frame)

    def cell_at(self, point: Point) -> tuple[int, int]:
        """The column and row under a point, which may lie off the grid."""
        x, y, _, _ = self.picture
        return math.floor((point[0] - x) / self.cell_side), math.floor(
            (point[1] - y) / self.cell_side
        )

    def rect_of(self, column: int, row: int, columns: int = 1, rows: int = 1) -> Rect:
        (x, y, _, _), side = self.picture, self.cell_side
        return Rect(x + column * side, y + row * side, columns * side, rows * side)

    def enlarge(self, factor: float, about: Point) -> None:
        """Zoom, keeping the point `about` over the same cell."""
        before = self.zoom
        self._focus = self._kept_focus()
        self.zoom = max(before * min(factor, LARGEST_CELL / self.cell_side), 1)
        (x, y), growth = self.frame.middle, self.zoom / before - 1
        self.pan((x - about[0]) * growth, (y - about[1]) * growth)

    def pan(self, right: float, down: float) -> None:
        """Slide the picture."""
        (across, along), picture = self._kept_focus(), self.picture
        self._focus = across - right / picture.width, along - down / picture.height

    def _kept_focus(self) -> Point:
        margins = (
            min(room / (2 * count * self.cell_side), 0.5)
            for room, count in zip(self.frame[2:], self.size)
        )
        across, down = (min(max(at, edge), 1 - edge) for at, edge in zip(self._focus, margins))
        return across, down
