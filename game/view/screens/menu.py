"""The menu that Esc opens."""

from collections.abc import Callable

from game.view.screens.console import ConsoleBox, opens_console
from game.view.screens.help import Help
from game.view.screens.screen import Screen, card
from game.view.screens.settings import SettingsScreen
from game.view.screens.worlds import ROW, Worlds, paint_title
from game.view.ui.canvas import Canvas, Rect


class ConsoleOpener(Screen):
    """A screen that gives way to the console when its key is typed."""

    def type(self, char: str) -> None:
        if opens_console(char, self.client.settings.keys):
            self.close()
            self.open(ConsoleBox(self.client))


class Menu(ConsoleOpener):
    def paint(self, canvas: Canvas) -> None:
        client = self.client
        canvas.clickable(canvas.area, self.close)
        # Resume lies where the pointer is let go, so that one click returns to play.
        room = card(canvas, "Tidecell", 380, 3 * ROW + 22, "Esc resumes", lowered=41)
        canvas.clickable(room.inset(-20), lambda: None)
        canvas.button(room._replace(height=ROW - 8), "Resume", self.close)
        choices: dict[str, Callable[[], None]] = {
            "Keys": lambda: self.open(Help(client)),
            "Settings": lambda: self.open(SettingsScreen(client)),
            "New or other world": lambda: self.open(Worlds(client)),
            "Save and quit" if client.source.file else "Quit": client.leave,
        }
        for number, (text, act) in enumerate(choices.items()):
            row, column = divmod(number, 2)
            rect = Rect(room.x + column * 194, room.y + (row + 1) * ROW, 186, ROW - 8)
            canvas.button(rect, text, act)
        paint_title(canvas, room, client.source)
