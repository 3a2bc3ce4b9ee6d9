"""The help screen, which lists the keys."""

from game.view.input.key_bindings import CONTROLS, Key, action_of, label
from game.view.screens.screen import Screen, card
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.theme import BUTTON, DIM, INK, SMALL, TIDE, Font

_COLUMNS = (("Move", "Experiment"), ("Build", "Window"))
_FIXED = {"Build": [("1-9, wheel", "Choose a slot")], "Window": [("Esc", "Menu; free the mouse")]}
_ROW = 21


class Help(Screen):
    def press(self, key: Key) -> None:
        if action_of(key, self.client.settings.keys) == "help":
            self.close()
        super().press(key)

    def paint(self, canvas: Canvas) -> None:
        room = card(canvas, "Keys", 680, 19 * _ROW + 4)
        for number, groups in enumerate(_COLUMNS):
            x, y = room.x + number * 360, room.y + 6
            for group in groups:
                canvas.text((x, y), group, TIDE)
                for key, meaning in self._rows(group):
                    y += _ROW
                    paint_key(canvas, Rect(x, y - 9, 90, 18), key, meaning)
                y += _ROW + 8
        canvas.text(
            (room.x, room.bottom - 10), "In the console, help lists the commands.", DIM, SMALL
        )

    def _rows(self, group: str) -> list[tuple[str, str]]:
        keys = self.client.settings.keys
        bound = [(label(keys[name]), c.help) for name, c in CONTROLS.items() if c.group == group]
        return bound + _FIXED.get(group, [])


def paint_key(canvas: Canvas, cap: Rect, key: str, meaning: str) -> None:
    """Paint a key's cap, with what the key does beside it."""
    canvas.fill(cap, BUTTON, 4)
    canvas.text(cap.middle, key, INK, SMALL, "center")
    canvas.text((cap.right + 8, cap.middle[1]), meaning, INK, Font(14))
