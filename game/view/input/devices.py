"""Takes the keyboard and the mouse from Ursina, and shares them with the user's own Entities."""

import math
import sys
from collections.abc import Callable

from ursina import TextField, Vec3, mouse, scene

from game.view.engine.window import Window
from game.view.input.entity_hover import IsCovered, Picker
from game.view.input.key_bindings import Key
from game.view.input.keyboard import Keyboard, Pixel
from game.view.input.mouse_capture import MouseCapture
from game.view.input.ursina_keys import UrsinaKeys


class Devices:
    """Whatever this changes in Ursina's `mouse` is put back by `close`."""

    def __init__(self, window: Window, takes_input: Callable[[], bool]) -> None:
        """While `takes_input` is false the game hears no keys, and the mouse is free."""
        self.motion: Pixel = (0, 0)  # of the captured mouse since the last frame
        self.is_covered: IsCovered = lambda pixel, point: False
        self._window, self._takes_input = window, takes_input
        self._capture = MouseCapture(window.output) if window.is_on_screen else None
        self._aims_with_crosshair = False
        self._keyboard = Keyboard(sys.platform, lambda: self.pointer)
        self._keys = UrsinaKeys(self._keyboard)
        self._picker = Picker()
        self._ursinas_update, self._ursinas_step = mouse.update, mouse.update_step
        # Ursina's own picking knows neither of the crosshair nor of the land, so ours replaces it.
        mouse.update, mouse.update_step = self._update_mouse, math.inf

    @property
    def held(self) -> set[str]:
        return self._keyboard.held

    @property
    def pointer(self) -> Pixel:
        return self._capture.pointer if self._capture else (0, 0)

    def input(self, key: str) -> None:
        """Take one of Ursina's keys. A click on one of the user's Entities is left to that."""
        if key.endswith("mouse down"):
            self._hover()  # The pointer may have moved since the last frame.
            if mouse.hovered_entity:
                return
        self._keys.input(key)

    def text_input(self, char: str) -> None:
        self._keyboard.typed(char)

    def take_events(self) -> list[Key | str]:
        """The keys pressed and the characters typed since the last call, in order."""
        events = self._keyboard.take_events()
        if events and _is_typing_elsewhere():
            self._keyboard.release_all()
            return []
        return events if self._takes_input() else []

    def capture(self, wanted: bool) -> None:
        """Hide the pointer and steer with the mouse, or let it go."""
        is_behind = self._capture is not None and self._capture.has_lost_focus()
        if is_behind or not self._takes_input():
            wanted = False
            self._keyboard.release_all()  # The game will not hear them come up.
        if not self._takes_input():
            self._keyboard.take_events()
        self._aims_with_crosshair = wanted
        if self._capture:
            self._capture.capture(wanted)

    def close(self) -> None:
        if self._capture:
            self._capture.capture(False)
        self._keys.close()
        self._picker.close()
        mouse.update, mouse.update_step = self._ursinas_update, self._ursinas_step

    def _update_mouse(self) -> None:
        """Ursina calls this at the start of every frame."""
        self.motion = right, down = self._capture.take_motion() if self._capture else (0, 0)
        if self._aims_with_crosshair:
            mouse.velocity = Vec3(right, -down, 0) / self._window.size[1]
            mouse.moving = bool(right or down)
        else:
            self._ursinas_update()
        self._hover()

    def _hover(self) -> None:
        width, height = self._window.size
        if not (mouse.enabled and scene.collidables):
            self._picker.hover_nothing()
        elif self._aims_with_crosshair:
            self._picker.hover((width / 2, height / 2), (width, height), self.is_covered)
        elif self._capture and self._capture.is_in_window:
            self._picker.hover(self.pointer, (width, height), self.is_covered)
        else:
            self._picker.hover_nothing()


def _is_typing_elsewhere() -> bool:
    """Whether one of the user's own text fields has the keyboard."""
    fields = (entity for entity in scene.entities if isinstance(entity, TextField) and entity)
    return any(one.active and one.enabled and not one.has_disabled_ancestor() for one in fields)
