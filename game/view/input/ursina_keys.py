"""Translates the keys that Ursina gives to `input` into calls on a `Keyboard`."""

import re
from string import ascii_lowercase, digits

from direct.showbase.DirectObject import DirectObject

from game.view.input.keyboard import Keyboard

_BUTTONS = {"left": "mouse1", "middle": "mouse2", "right": "mouse3"}
# Ursina's names for keys, and Panda3D's, which `Keyboard` and the settings file use.
_NAMES = {
    **{f"{side} mouse down": name for side, name in _BUTTONS.items()},
    **{f"{side} mouse": name for side, name in _BUTTONS.items()},
    **{f"{way} arrow": f"arrow_{way}" for way in ("up", "down", "left", "right")},
    **{f"scroll {way}": f"wheel_{way}" for way in ("up", "down")},
    **{f"page {way}": f"page_{way}" for way in ("up", "down")},
    **{
        f"{side} {modifier}": side[0] + modifier
        for side in ("left", "right")
        for modifier in ("shift", "control", "alt")
    },
}
_BY_PLACE = set(ascii_lowercase + digits)  # the keys that Ursina names by their place
_PUNCTUATION = "`-=[]\\;',./"
_MODIFIER_PREFIXES = re.compile(r"^((shift|control|alt|meta)-)+")


class UrsinaKeys:
    """Ursina leaves out three things that the game needs, so those are heard from Panda3D.

    They are what a letter means in the player's layout, for chords such as Ctrl+Z; the places of
    punctuation keys; and the line feed that typing tools send for Enter.
    """

    def __init__(self, keyboard: Keyboard) -> None:
        self._keyboard = keyboard
        self._listener = listener = DirectObject()
        listener.accept("buttonDown", self._character_down, [False])
        listener.accept("buttonHold", self._character_down, [True])
        listener.accept("keystroke", self._line_feed)
        for key in _PUNCTUATION:
            listener.accept(f"raw-{key}", keyboard.place_down, [key])
            listener.accept(f"raw-{key}-up", keyboard.place_up, [key])

    def input(self, key: str) -> None:
        name, change = _split(key)
        if name in _BY_PLACE:
            if change != "hold":
                (self._keyboard.place_up if change == "up" else self._keyboard.place_down)(name)
            return
        name = _MODIFIER_PREFIXES.sub("", name)  # Ursina removes some of these, but not all.
        name = _NAMES.get(name, name)
        if len(name) == 1 or " " in name:  # a character, a double click or a gamepad
            return
        if change != "up":
            self._keyboard.down(name, repeat=change == "hold")
        if change == "up" or name.startswith("wheel_"):  # Ursina never lets a wheel come up.
            self._keyboard.up(name)

    def close(self) -> None:
        self._listener.ignore_all()

    def _character_down(self, repeat: bool, key: str) -> None:
        if len(name := _MODIFIER_PREFIXES.sub("", key)) == 1:
            self._keyboard.down(name, repeat)

    def _line_feed(self, char: str) -> None:
        if char == "\n":
            self._keyboard.typed(char)


def _split(key: str) -> tuple[str, str]:
    """A key's name, and whether it went "down", came "up" or is on "hold"."""
    name, _, last = key.rpartition(" ")
    return (name, last) if name and last in ("up", "hold") and key not in _NAMES else (key, "down")
