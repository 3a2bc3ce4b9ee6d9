"""Hides the pointer and measures the mouse's motion, for looking around.

Ursina's `mouse.locked` does not serve: it spins the view on macOS, and setting it moves the window
back to where it opened.
"""

import sys
from typing import Any

from panda3d.core import WindowProperties

from game.view.input.keyboard import Pixel


class MouseCapture:
    def __init__(self, window: Any, system: str = sys.platform) -> None:
        self._window = window
        # macOS freezes a pointer for a moment after a program moves it, but has a relative mode.
        self._is_relative = system == "darwin"
        self._captured = self._has_had_focus = False
        self._anchor: Pixel | None = None  # where the pointer was left
        self._parked_at: Pixel | None = None  # where it stands still in the relative mode
        self._expects_jump = False

    @property
    def pointer(self) -> Pixel:
        if self._captured and self._anchor:
            return self._anchor  # Asking the display takes a round trip.
        pointer = self._window.get_pointer(0)
        return pointer.x, pointer.y

    @property
    def is_in_window(self) -> bool:
        return self._window.get_pointer(0).in_window

    def has_lost_focus(self) -> bool:
        """Whether another program has taken the keyboard. With no window manager, none can."""
        has_focus = bool(self._window.get_properties().foreground)  # None until it is known
        self._has_had_focus |= has_focus
        return self._has_had_focus and not has_focus

    def capture(self, wanted: bool) -> None:
        """Hide the pointer and keep it in the window, or let it go."""
        if wanted and self._is_relative and self._parked_at != self._middle:
            self._park()
        elif wanted == self._captured:
            return
        self._captured = wanted
        properties = WindowProperties(cursor_hidden=wanted)
        if wanted:
            relative, confined = WindowProperties.M_relative, WindowProperties.M_confined
            properties.mouse_mode = relative if self._is_relative else confined
        else:
            properties.mouse_mode, self._parked_at = WindowProperties.M_absolute, None
        self._window.request_properties(properties)

    def take_motion(self) -> Pixel:
        """How many pixels the captured pointer has moved since the last call."""
        pointer = self._window.get_pointer(0)
        x, y = pointer.x, pointer.y
        from_x, from_y = self._anchor or (x, y)
        self._anchor = (x, y) if pointer.in_window else None
        if not self._captured:
            return 0, 0
        if self._expects_jump:
            self._expects_jump = (x, y) == (from_x, from_y)
            return 0, 0
        has_strayed = not self._is_relative and (x, y) != self._middle
        if has_strayed and self._window.move_pointer(0, *self._middle):
            self._anchor = self._middle
        return x - from_x, y - from_y

    @property
    def _middle(self) -> Pixel:
        return self._window.get_x_size() // 2, self._window.get_y_size() // 2

    def _park(self) -> None:
        """The relative mode holds the pointer where it is, and hears it only inside the window.

        macOS adds the distance that we move it to the next motion, which is therefore dropped.
        """
        self._window.move_pointer(0, *self._middle)
        self._parked_at, self._anchor, self._expects_jump = self._middle, None, True
