"""Turns key, button and wheel events into presses and typing that are alike on every system."""

import math
import time
from collections.abc import Callable

from game.view.input.key_bindings import Key

Pixel = tuple[float, float]  # from the top left of the window

# A Mac's trackpad sends a wheel event for every few pixels, and Panda3D does not say how many.
MAC_WHEEL_PAUSE = 0.15  # seconds between clicks in one direction

_NAMES = {**{f"arrow_{way}": way for way in ("up", "down", "left", "right")}, "control": "ctrl"}
_MODIFIERS = ("shift", "control", "alt", "meta")
_SIDED = {side + name for side in "lr" for name in _MODIFIERS}


class Keyboard:
    """Letters go by their place on the keyboard, so WASD is the same shape in every layout.

    `system` is a value of `sys.platform`. The methods take Panda3D's events and names of keys.
    """

    def __init__(self, system: str, pointer: Callable[[], Pixel]) -> None:
        self.held: set[str] = set()
        self._system, self._pointer = system, pointer
        self._events: list[Key | str] = []
        self._modifiers: set[str] = set()  # those that are down, by Panda3D's names
        self._last_wheel = "", -math.inf  # the direction and time of the last click

    def take_events(self) -> list[Key | str]:
        """The keys pressed and the characters typed since the last call, in order."""
        events, self._events = self._events, []
        return events

    def release_all(self) -> None:
        self.held.clear()
        self._modifiers.clear()

    def place_down(self, name: str) -> None:
        if len(name) == 1 and name not in self.held and not self._is_command_down:
            self.held.add(name)
            self._events.append(Key(name, shift="shift" in self.held))

    def place_up(self, name: str) -> None:
        if len(name) == 1:
            self.held.discard(name)

    def down(self, name: str, repeat: bool = False) -> None:
        if name in _MODIFIERS or name in _SIDED:
            self._modifiers.add(name)
        if self._is_alt_gr_down:
            self._take_back_ctrl()
        elif name == "lalt" and "control" in self._modifiers:  # So it was not AltGr after all.
            self.held.add("ctrl")
        if self._counts(name):
            name = _NAMES.get(name, name)
            if len(name) > 1:
                self.held.add(name)
            ctrl, shift = self._is_chord and name != "ctrl", "shift" in self.held
            self._events.append(Key(name, ctrl, shift, repeat, self._pointer()))

    def up(self, name: str) -> None:
        self._modifiers.discard(name)
        if len(name) > 1:
            self.held.discard(_NAMES.get(name, name))

    def typed(self, char: str) -> None:
        if self._is_chord:  # macOS types a capital for Ctrl and a letter.
            return
        if char.isprintable():
            self._events.append(char)
        elif char == "\n":  # the line feed that typing tools send
            self._events.append(Key("enter"))

    @property
    def _is_command_down(self) -> bool:
        """A Mac's Command key makes chords as Ctrl does. It must not sprint, since Cmd+Q quits."""
        return self._system == "darwin" and "meta" in self._modifiers

    @property
    def _is_alt_gr_down(self) -> bool:
        """Windows reports AltGr as Ctrl and then Alt, and Panda3D may not say which Alt."""
        return self._system == "win32" and self._modifiers & {"alt", "lalt"} == {"alt"}

    @property
    def _is_chord(self) -> bool:
        """Whether a letter would now be a shortcut. On Windows, Ctrl+Alt types as AltGr does."""
        if self._system == "win32" and "alt" in self._modifiers:
            return False
        return "control" in self._modifiers or self._is_command_down

    def _take_back_ctrl(self) -> None:
        self.held.discard("ctrl")
        self._events = [
            each for each in self._events if isinstance(each, str) or each.name != "ctrl"
        ]

    def _counts(self, name: str) -> bool:
        """Whether a key that went down is a press for the game."""
        if len(name) == 1:
            return self._is_chord  # A letter counts by its meaning only in a chord such as Ctrl+Z.
        if name.startswith("wheel_") and self._system == "darwin":
            return self._is_wheel_click(name)
        if name == "control":
            return not self._is_alt_gr_down
        return name != "meta" and name not in _SIDED

    def _is_wheel_click(self, direction: str) -> bool:
        if direction not in ("wheel_up", "wheel_down"):
            return False  # A trackpad sends sideways events by accident.
        (last_direction, last_time), now = self._last_wheel, time.monotonic()
        if direction == last_direction and now - last_time < MAC_WHEEL_PAUSE:
            return False
        self._last_wheel = direction, now
        return True
