"""Screens paint on a new canvas each frame. It only lists marks (shapes, text and sprites)."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from game.view.ui.sprites import Sprite, advance
from game.view.ui.theme import BODY, BUTTON, HOVER, INK, WHITE, Colour, Font

Point = tuple[float, float]
Align = Literal["left", "center", "right"]
REFERENCE = (1280, 720)  # the window in which one unit is one pixel


class Rect(NamedTuple):
    """A rectangle, from the top left of the window."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, margin: float) -> "Rect":
        x, y, width, height = self
        return Rect(x + margin, y + margin, width - 2 * margin, height - 2 * margin)

    def centered(self, width: float, height: float) -> "Rect":
        x, y = self.middle
        return Rect(x - width / 2, y - height / 2, width, height)

    def within(self, other: "Rect") -> "Rect":
        """The part of this rectangle that lies in another; it may be empty."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(x, y, max(right - x, 0), max(bottom - y, 0))

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom


class FilledRect(NamedTuple):
    rect: Rect
    colour: Colour
    radius: int


class TextRun(NamedTuple):
    x: int
    baseline: int
    text: str
    colour: Colour
    font: Font


class Stamp(NamedTuple):
    x: int
    y: int
    sprite: Sprite
    colour: Colour


class Curve(NamedTuple):
    points: tuple[tuple[int, int], ...]  # from left to right
    colour: Colour
    weight: int


Mark = FilledRect | TextRun | Stamp | Curve


class Canvas:
    """Takes units that grow with the window, and lists marks in whole pixels so they are crisp."""

    def __init__(self, size: tuple[int, int], zoom: float = 1, pointer: Point = (-1, -1)) -> None:
        fit = min(size[0] / REFERENCE[0], size[1] / REFERENCE[1])
        # A small window keeps its text readable for as long as the widest screen still fits.
        self.scale = max(min(max(fit, 1) * zoom, fit * 1.5), 0.1)
        self.area = Rect(0, 0, size[0] / self.scale, size[1] / self.scale)
        self.pointer = (pointer[0] / self.scale, pointer[1] / self.scale)
        self.marks: list[Mark] = []
        self._buttons: list[tuple[Rect, Callable[[], object]]] = []

    def fill(self, rect: Rect, colour: Colour, radius: float = 0) -> None:
        x, y = self.pixels(rect.x), self.pixels(rect.y)
        width, height = max(self.pixels(rect.right) - x, 1), max(self.pixels(rect.bottom) - y, 1)
        corner = min(self.pixels(radius), width // 2, height // 2)
        self.marks.append(FilledRect(Rect(x, y, width, height), colour, corner))

    def outline(self, rect: Rect, colour: Colour, weight: float = 1) -> None:
        x, y, width, height = rect
        for edge in (y, rect.bottom - weight):
            self.fill(Rect(x, edge, width, weight), colour)
        for edge in (x, rect.right - weight):
            self.fill(Rect(edge, y + weight, weight, height - 2 * weight), colour)

    def text(
        self, at: Point, text: str, colour: Colour = INK, font: Font = BODY, align: Align = "left"
    ) -> float:
        """Write one line with its middle at the height of `at`, and return where it ends."""
        width = self.width_of(text, font)
        x = at[0] - width * {"left": 0, "center": 0.5, "right": 1}[align]
        baseline = self.pixels(at[1] + font.size * 0.36)
        self.marks.append(TextRun(self.pixels(x), baseline, text, colour, self._sized(font)))
        return x + width

    def curve(self, rect: Rect, heights: Sequence[float], colour: Colour) -> None:
        """A graph across `rect`, of heights from 0 to 1."""
        step = rect.width / max(len(heights) - 1, 1)
        points = tuple(
            (self.pixels(rect.x + number * step), self.pixels(rect.bottom - height * rect.height))
            for number, height in enumerate(heights)
        )
        self.marks.append(Curve(points, colour, self.pixels(2)))

    def stamp(self, at: Point, sprite: Sprite, colour: Colour = WHITE) -> None:
        self.marks.append(Stamp(self.pixels(at[0]), self.pixels(at[1]), sprite, colour))

    def button(
        self, rect: Rect, text: str, act: Callable[[], object], font: Font = BODY, lit: bool = False
    ) -> None:
        self.fill(rect, HOVER if self.clickable(rect, act) or lit else BUTTON, 5)
        self.text(rect.middle, self.shortened(text, rect.width - 8, font), INK, font, "center")

    def clickable(self, rect: Rect, act: Callable[[], object]) -> bool:
        """Make a click in `rect` call `act`, and return whether the pointer is there now."""
        self._buttons.append((rect, act))
        return rect.holds(self.pointer)

    def click(self, pixel: Point) -> bool:
        """Press the topmost button at a pixel, and return whether there was one."""
        for rect, act in reversed(self._buttons):
            if rect.holds((pixel[0] / self.scale, pixel[1] / self.scale)):
                act()
                return True
        return False

    def covers(self, pixel: Point) -> bool:
        """Whether a card, a button or any other filled shape has been painted at a pixel."""
        return any(isinstance(mark, FilledRect) and mark.rect.holds(pixel) for mark in self.marks)

    def pixels(self, units: float) -> int:
        return round(units * self.scale)

    def width_of(self, text: str, font: Font = BODY) -> float:
        return _width(text, self._sized(font)) / self.scale

    def wrapped(self, text: str, width: float, font: Font = BODY) -> tuple[str, ...]:
        return wrap(text, self.pixels(width), self._sized(font))

    def shortened(self, text: str, width: float, font: Font = BODY) -> str:
        if self.width_of(text, font) <= width:
            return text
        return text[: _fitting(text, self.pixels(width - font.size), self._sized(font))] + "…"

    def _sized(self, font: Font) -> Font:
        return Font(self.pixels(font.size), font.mono)


@lru_cache(maxsize=512)
def wrap(text: str, width: int, font: Font) -> tuple[str, ...]:
    """Lines no wider than `width` pixels, broken at spaces where there are any."""
    lines = []
    for rest in text.expandtabs(4).split("\n"):
        while (count := _fitting(rest, width, font)) < len(rest):
            space = rest.rfind(" ", 1, count + 1)
            lines.append(rest[: space if space > 0 else count])
            rest = rest[space + 1 if space > 0 else count :]
        lines.append(rest)
    return tuple(lines)


def _fitting(text: str, width: int, font: Font) -> int:
    """How many characters fit in `width` pixels; at least one, so that wrapping ends."""
    for count, char in enumerate(text):
        width -= advance(char, font)
        if width < 0:
            return max(count, 1)
    return len(text)


@lru_cache(maxsize=2048)
def _width(text: str, font: Font) -> int:
    return sum(advance(char, font) for char in text)
