"""The base class of screens, and the stack that holds the open ones."""

from collections.abc import Iterator
from typing import ClassVar

from game.view.client.client import Client
from game.view.hud.hotbar import title_of
from game.view.hud.hud import paint_notices
from game.view.input.key_bindings import Key
from game.view.ui.canvas import REFERENCE, Canvas, Point, Rect
from game.view.ui.theme import CARD, DIM, HEADING, HOVER, INK, SMALL


class Screen:
    """Only the screen on top of the stack gets input, so typing never moves the player."""

    captures_mouse: ClassVar[bool] = False
    shows_status: ClassVar[bool] = False  # of the clock, at the top of the window

    stack: "ScreenStack"  # set when the screen is pushed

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
        self.stack.push(screen)

    def close(self) -> None:
        self.stack.remove(self)


class ScreenStack:
    """The open screens. The first is gameplay, which never closes."""

    def __init__(self, gameplay: Screen) -> None:
        self.client = gameplay.client
        self.canvas = Canvas(REFERENCE)  # as last painted, for its buttons
        self._screens: list[Screen] = []
        self.push(gameplay)

    def __iter__(self) -> Iterator[Screen]:
        return iter(self._screens)

    @property
    def top(self) -> Screen:
        return self._screens[-1]

    def push(self, screen: Screen) -> None:
        screen.stack = self
        self._screens.append(screen)

    def remove(self, screen: Screen) -> None:
        if screen in self._screens:
            self._screens.remove(screen)

    def return_to_gameplay(self) -> None:
        del self._screens[1:]

    def deliver(self, event: Key | str) -> None:
        """Hand a key, a click or a typed character to the screen on top."""
        screen = self.top
        is_click = isinstance(event, Key) and event.name == "mouse1" and not screen.captures_mouse
        with self.client.refusals_shown():
            if isinstance(event, str):
                screen.type(event)
            elif not (is_click and self.canvas.click(event.at)):
                screen.press(event)
        if self.top is not screen:
            self.canvas = Canvas(REFERENCE)  # Its buttons were those of the other screen.

    def paint(self, canvas: Canvas, is_recording: bool, under: Screen | None = None) -> None:
        """Paint the screen on top, over another one if that is given."""
        self.canvas = canvas
        if under and under is not self.top:
            under.paint(canvas)
        self.top.paint(canvas)
        self.client.messages.follow_held(title_of(self.client.sim.player.held))
        if self.client.shows_hud or len(self._screens) > 1:
            paint_notices(canvas, self.client, self.top.shows_status, is_recording)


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
