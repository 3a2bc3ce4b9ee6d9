"""The keyboard and the mouse, as a list of events for each frame."""

import sys
from typing import Any

from panda3d.core import ModifierButtons, WindowProperties

from game.view.keys import Key
from game.view.ui.canvas import Point

_NAMES = {
    **{f"arrow_{way}": way for way in ("up", "down", "left", "right")},
    "control": "ctrl",
    "meta": "ctrl",  # a Mac's command key
}
_SIDED = {side + name for side in "lr" for name in ("shift", "control", "alt", "meta")}
# macOS freezes a pointer for a moment after it is moved by a program, but has a relative mode.
_IS_RELATIVE = sys.platform == "darwin"
_CAPTURE = WindowProperties.M_relative if _IS_RELATIVE else WindowProperties.M_confined


class Devices:
    """Letters go by their place on the keyboard, so WASD is the same shape in every layout."""

    def __init__(self, base: Any) -> None:
        self.held: set[str] = set()
        self._window = base.win
        self._events: list[Key | str] = []
        self._captured = self._has_had_focus = False
        self._anchor: Point | None = None  # where the pointer was left
        thrower = base.buttonThrowers[0].node()
        thrower.set_modifier_buttons(ModifierButtons())
        for setter, handler in [
            (thrower.set_raw_button_down_event, self._place_down),
            (thrower.set_raw_button_up_event, self._place_up),
            (thrower.set_button_down_event, self._down),
            (thrower.set_button_repeat_event, self._repeat),
            (thrower.set_button_up_event, self._up),
            (thrower.set_keystroke_event, self._typed),
        ]:
            setter(f"devices{handler.__name__}")
            base.accept(f"devices{handler.__name__}", handler)

    def take_events(self) -> list[Key | str]:
        """The keys pressed and the characters typed since the last call, in order."""
        events, self._events = self._events, []
        return events

    @property
    def pointer(self) -> Point:
        if self._captured and self._anchor:
            return self._anchor  # Asking the display takes a round trip.
        pointer = self._window.get_pointer(0)
        return pointer.x, pointer.y

    def capture(self, wanted: bool) -> None:
        """Hide the pointer and keep it in the window, or let it go."""
        wanted = wanted and not self._is_behind()
        if wanted != self._captured:
            self._captured = wanted
            properties = WindowProperties(cursor_hidden=wanted)
            properties.mouse_mode = _CAPTURE if wanted else WindowProperties.M_absolute
            self._window.request_properties(properties)

    def take_motion(self) -> Point:
        """How many pixels the captured pointer has moved since the last call."""
        pointer = self._window.get_pointer(0)
        x, y = pointer.x, pointer.y
        from_x, from_y = self._anchor or (x, y)
        self._anchor = (x, y) if pointer.in_window else None
        if not self._captured:
            return 0, 0
        middle = self._window.get_x_size() // 2, self._window.get_y_size() // 2
        has_strayed = not _IS_RELATIVE and (x, y) != middle
        if has_strayed and self._window.move_pointer(0, *middle):
            self._anchor = middle
        return x - from_x, y - from_y

    def _is_behind(self) -> bool:
        """Whether another program has taken the keyboard. With no window manager, none can."""
        if self._window.get_properties().foreground:
            self._has_had_focus = True
            return False
        if self._has_had_focus:
            self.held.clear()  # their releases go to that program
        return self._has_had_focus

    def _place_down(self, name: str) -> None:
        if len(name) == 1 and name not in self.held:
            self.held.add(name)
            self._events.append(Key(name, shift="shift" in self.held))

    def _place_up(self, name: str) -> None:
        if len(name) == 1:
            self.held.discard(name)

    def _down(self, name: str, repeat: bool = False) -> None:
        name, ctrl = _NAMES.get(name, name), "ctrl" in self.held
        if (len(name) == 1 and not ctrl) or name in _SIDED:
            return  # a letter counts by its meaning only in a chord such as Ctrl+Z
        if len(name) > 1:
            self.held.add(name)
        shift = "shift" in self.held
        self._events.append(Key(name, ctrl and name != "ctrl", shift, repeat, self.pointer))

    def _repeat(self, name: str) -> None:
        self._down(name, repeat=True)

    def _up(self, name: str) -> None:
        if len(name) > 1:
            self.held.discard(_NAMES.get(name, name))

    def _typed(self, char: str) -> None:
        if char.isprintable():
            self._events.append(char)
        elif char == "\n" and "ctrl" not in self.held:  # the line feed that typing tools send
            self._events.append(Key("enter"))
