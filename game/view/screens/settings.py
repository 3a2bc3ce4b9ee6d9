"""The screens that change settings and key bindings."""

from functools import partial

from game.view.input.key_bindings import BINDABLE, CONTROLS, DEFAULT_KEYS, Key, label
from game.view.screens.screen import Screen, card
from game.view.settings import OPTIONS
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.theme import ALARM, BODY, DIM, INK, SMALL, Font

_ROW = 36


class SettingsScreen(Screen):
    def paint(self, canvas: Canvas) -> None:
        room = card(canvas, "Settings", 480, (len(OPTIONS) + 1) * _ROW + 62)
        for number, (name, option) in enumerate(OPTIONS.items()):
            row = Rect(room.x, room.y + number * _ROW, room.width, _ROW - 6)
            canvas.text((row.x, row.middle[1]), option.label)
            self._paint_value(canvas, Rect(row.right - 170, row.y, 170, row.height), name)
        keys = Rect(room.x, room.y + len(OPTIONS) * _ROW + 4, room.width, _ROW - 4)
        canvas.button(keys, "Key bindings", lambda: self.open(KeyBindingsScreen(self.client)))
        fault = self.client.settings_fault
        note = fault or f"Kept in {self.client.settings_file}"
        for number, line in enumerate(canvas.wrapped(note, room.width, SMALL)[-3:]):
            canvas.text(
                (room.x, keys.bottom + 20 + number * 17), line, ALARM if fault else DIM, SMALL
            )

    def _paint_value(self, canvas: Canvas, rect: Rect, name: str) -> None:
        value = getattr(self.client.settings, name)
        if isinstance(value, bool):
            canvas.button(rect, "On" if value else "Off", partial(self._nudge, name, 1))
            return
        canvas.button(rect._replace(width=40), "\N{MINUS SIGN}", partial(self._nudge, name, -1))
        canvas.button(
            rect._replace(x=rect.right - 40, width=40), "+", partial(self._nudge, name, 1)
        )
        canvas.text(rect.middle, f"{value:g}" if value else "no cap", INK, BODY, "center")

    def _nudge(self, name: str, steps: int) -> None:
        self.client.change_settings(lambda settings: settings.nudge(name, steps))


class KeyBindingsScreen(Screen):
    _waiting: str | None = None  # the action that gets the next key

    def press(self, key: Key) -> None:
        if (action := self._waiting) is None:
            super().press(key)
        elif key.name == "escape":
            self._waiting = None
        elif key.name in BINDABLE:
            self.client.change_settings(lambda settings: settings.bind(action, key.name))
            self._waiting = None

    def paint(self, canvas: Canvas) -> None:
        note = (
            "Press the new key; Esc keeps the old" if self._waiting else "Click a key to change it"
        )
        room = card(canvas, "Key bindings", 800, 11 * 32, note)
        for number, (action, control) in enumerate(CONTROLS.items()):
            cap = Rect(room.x + number // 10 * 268, room.y + number % 10 * 32, 88, 26)
            waits = action == self._waiting
            text = "…" if waits else label(self.client.settings.keys[action])
            canvas.button(cap, text, partial(setattr, self, "_waiting", action), SMALL, lit=waits)
            canvas.text((cap.right + 8, cap.middle[1]), control.help, INK, Font(14))
        canvas.button(Rect(room.x, room.bottom - 26, 200, 28), "Back to the defaults", self._reset)
        if self._waiting:
            canvas.clickable(canvas.area, partial(self.press, Key("mouse1")))

    def _reset(self) -> None:
        self.client.change_settings(lambda settings: settings.keys.update(DEFAULT_KEYS))
