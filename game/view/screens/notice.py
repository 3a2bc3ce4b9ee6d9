"""A card for what the player must not miss: lost work, a world that cannot be saved, or a mod."""

from collections.abc import Callable

from game.view.client.client import Client
from game.view.screens.menu import ConsoleOpener
from game.view.screens.screen import ScreenStack, card
from game.view.screens.worlds import ROW, SaveAs
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.theme import INK

_WIDTH, _LINE = 640, 23
_LINES_SHOWN = 10


class Notice(ConsoleOpener):
    def __init__(self, client: Client, title: str, text: str) -> None:
        super().__init__(client)
        self._title, self._text = title, text
        self._choices: dict[str, Callable[[], None]] = {"Play on": self.close}
        if client.source.read_only:
            self._choices["Save a copy"] = lambda: self.open(SaveAs(client))

    def paint(self, canvas: Canvas) -> None:
        paragraphs = self._text.splitlines()[: _LINES_SHOWN + 1]
        lines = [line for text in paragraphs for line in canvas.wrapped(text, _WIDTH)]
        if len(lines) > _LINES_SHOWN:
            lines[_LINES_SHOWN - 1 :] = ["The rest is in the console, which / opens."]
        room = card(canvas, self._title, _WIDTH, len(lines) * _LINE + ROW + 6)
        for number, line in enumerate(lines):
            canvas.text((room.x, room.y + 10 + number * _LINE), line, INK)
        width = (room.width + 8) / len(self._choices)
        for number, (text, act) in enumerate(self._choices.items()):
            rect = Rect(room.x + number * width, room.bottom - ROW + 8, width - 8, ROW - 8)
            canvas.button(rect, text, act)


class ModNotice(Notice):
    """A mod's mistake, which stays in sight while the player mends the file."""

    def __init__(self, client: Client, text: str) -> None:
        advice = "That was put back, and time is frozen. Mend the file, and then reload."
        super().__init__(client, "A mod made a mistake", f"{text}\n{advice}")
        self._choices = {"Reload": self._reload, "Close": self.close}

    def _reload(self) -> None:
        self.close()
        self.client.commands.submit("reload")


def show_mod_errors(screens: ScreenStack) -> None:
    errors = screens.client.messages.mod_errors
    if errors and not any(isinstance(screen, ModNotice) for screen in screens):
        screens.push(ModNotice(screens.client, errors[-1]))
    errors.clear()


def announce_source(screens: ScreenStack) -> None:
    """Say at once if the world will not be saved to a file of its own."""
    client, source = screens.client, screens.client.source
    if missing := client.sim.missing_mods:
        advice = "Nothing is lost. To have it back, start the game with --mod FILE."
        screens.push(Notice(client, "A mod is missing", "\n".join([*missing, advice])))
    if source.read_only:
        client.warn(source.read_only)
        text = f"{source.read_only}\nTo keep what you do here, save a copy and play on in that."
        screens.push(Notice(client, "This world cannot be saved", text))
    elif not (source.file or source.is_given):
        client.warn(source.title, "note")


def show_save_messages(screens: ScreenStack) -> None:
    """Show the messages that saving or repairing the world has left."""
    client = screens.client
    for text, is_serious in client.source.take_messages():
        client.warn(text, "error" if is_serious else "note")
        if is_serious:
            screens.push(Notice(client, "This world was damaged", text))
