"""Paints the loading screen."""

from game.view.ui.canvas import Canvas, Rect
from game.view.ui.theme import BUTTON, DIM, INK, TIDE, TITLE

GLIDER = ((1, 0), (2, 1), (0, 2), (1, 2), (2, 2))


def paint_loading(canvas: Canvas, doing: str, fraction: float, note: str = "") -> None:
    x, y = canvas.area.middle
    paint_glider(canvas, Rect(x - 30, y - 150, 60, 60))
    canvas.text((x, y - 44), "Tidecell", INK, TITLE, "center")
    paint_progress(canvas, Rect(x - 200, y + 20, 400, 8), fraction)
    canvas.text((x, y + 54), doing, INK, align="center")
    canvas.text((x, y + 80), note, DIM, align="center")


def paint_progress(canvas: Canvas, bar: Rect, fraction: float) -> None:
    canvas.fill(bar, BUTTON, bar.height / 2)
    canvas.fill(bar._replace(width=bar.width * min(max(fraction, 0.02), 1)), TIDE, bar.height / 2)


def paint_glider(canvas: Canvas, square: Rect) -> None:
    side = square.width / 3
    for number in range(9):
        row, column = divmod(number, 3)
        cell = Rect(square.x + column * side, square.y + row * side, side, side).inset(1)
        canvas.fill(cell, TIDE if (column, row) in GLIDER else BUTTON, 2)
