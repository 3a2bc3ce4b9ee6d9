"""What every screen can do."""

from typing import ClassVar

from game.view.client.client import Client
from game.view.input.key_bindings import Key
from game.view.ui.canvas import Canvas, Point, Rect
from game.view.ui.theme import CARD, DIM, HEADING, HOVER, INK, SMALL


class Screen:
    """Only the screen on top of `client.screens` gets input, so typing never moves the player."""

    captures_mouse: ClassVar[bool] = False
    shows_status: ClassVar[bool] = False  # of the clock, at the top of the window

    def __init__(self, client: Client) -> None:
        self.client = client

    def press(self, key: Key) -> None:
        if key.name == "escape" and not key.repeat:
            self.close()

    def type(self, char: str) -> None:
        """Take a character, as the player's keyboard layout spells it."""

    def advance(self, seconds: float, held: set[str], pointer: Point) -> None:
        """Act on the keys that are down, once a frame."""

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def open(self, screen: "Screen") -> None:
        self.client.screens.append(screen)

    def close(self) -> None:
        if self in self.client.screens:
            self.client.screens.remove(self)


def card(
    canvas: Canvas,
    title: str,
    width: float,
    height: float,
    note: str = "Esc closes",
    lowered: float = 0,
) -> Rect:
    """Paint a titled card in the middle of the window, and return the room inside it."""
    rect = canvas.area._replace(y=lowered).centered(width + 40, height + 76)
    canvas.fill(rect.inset(-1), HOVER, 11)
    canvas.fill(rect, CARD, 10)
    canvas.text((rect.x + 20, rect.y + 28), title, INK, HEADING)
    canvas.text((rect.right - 20, rect.y + 30), note, DIM, SMALL, "right")
    return Rect(rect.x + 20, rect.y + 56, width, height)
