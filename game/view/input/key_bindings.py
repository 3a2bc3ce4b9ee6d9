"""Where a key becomes an action: `CONTROLS` lists the actions, and `action_of` looks a key up.

`screens/gameplay_actions.py` carries the actions out, and hands the keys that move the player to
`client/player_controller.py`. Screenshots, recordings and full screen are in `game_loop.py`.
"""

import sys
from collections.abc import Mapping
from string import ascii_lowercase, digits
from typing import NamedTuple

from game.errors import RefusalError


class Key(NamedTuple):
    """One press of a key or mouse button."""

    name: str
    ctrl: bool = False
    shift: bool = False
    repeat: bool = False  # sent again because the key is still down
    at: tuple[float, float] = (0, 0)  # the pixel under the pointer

    @property
    def chord(self) -> str:
        return f"ctrl+{self.name}" if self.ctrl else self.name


class Control(NamedTuple):
    key: str
    group: str
    help: str


CONTROLS = {
    "forward": Control("w", "Move", "Forward"),
    "left": Control("a", "Move", "Left"),
    "back": Control("s", "Move", "Back"),
    "right": Control("d", "Move", "Right"),
    "jump": Control("space", "Move", "Jump; twice to fly"),
    "sneak": Control("shift", "Move", "Sneak; fly down"),
    "sprint": Control("ctrl", "Move", "Sprint"),
    "break": Control("mouse1", "Build", "Break"),
    "use": Control("mouse3", "Build", "Place; draw on a panel"),
    "pick": Control("mouse2", "Build", "Pick the block"),
    "scoop": Control("q", "Build", "Scoop up a liquid"),
    "blocks": Control("e", "Build", "All blocks"),
    "corner": Control("b", "Build", "Select a corner"),
    "undo": Control("ctrl+z", "Build", "Undo"),
    "redo": Control("ctrl+y", "Build", "Redo"),
    "console": Control("t", "Experiment", "Console (also /)"),
    "freeze": Control("p", "Experiment", "Freeze time"),
    "step": Control("n", "Experiment", "Step one tick"),
    "rewind": Control("r", "Experiment", "Hold to rewind"),
    "why": Control("i", "Experiment", "Why is this here?"),
    "search": Control("v", "Experiment", "Replay a sponge's search"),
    "sign": Control("f", "Experiment", "Try a sign's command"),
    "help": Control("h", "Window", "This help"),
    "hud": Control("f1", "Window", "Hide the interface"),
    "screenshot": Control("f2", "Window", "Screenshot"),
    "debug": Control("f3", "Window", "Figures"),
    "overlay": Control("f4", "Window", "Next overlay"),
    "record": Control("f9", "Window", "Record a GIF"),
    # macOS keeps F11 for showing the desktop.
    "fullscreen": Control("f10" if sys.platform == "darwin" else "f11", "Window", "Full screen"),
}
DEFAULT_KEYS = {action: control.key for action, control in CONTROLS.items()}

# Escape, the slash and the digits are left out: the menu, the console and the hotbar keep them.
BINDABLE = (
    *ascii_lowercase,
    *"`-=[]\\;',.",
    *(f"f{number}" for number in range(1, 13)),
    *(f"mouse{number}" for number in range(1, 6)),
    *("space", "shift", "ctrl", "alt", "tab", "enter", "backspace", "delete", "insert"),
    *("home", "end", "page_up", "page_down", "up", "down", "left", "right", "caps_lock"),
)
SLOT_KEYS = tuple(digits[1:])
SCROLLS = {"wheel_up": -1, "up": -1, "wheel_down": 1, "down": 1}  # rows down a list
_LABELS = {"mouse1": "Left click", "mouse2": "Middle click", "mouse3": "Right click"}


def parse_chord(text: str) -> str:
    """The usual spelling of a key such as `Page Up` or `Ctrl + Z`, refused if there is none."""
    parts = ["_".join(part.lower().replace("control", "ctrl").split()) for part in text.split("+")]
    *modifiers, name = parts
    if name not in BINDABLE:
        raise RefusalError.unknown("key", name, BINDABLE)
    if modifiers not in ([], ["ctrl"]):
        raise RefusalError("Only ctrl can go before a key, as in ctrl+z.")
    return "+".join(parts)


def label(chord: str) -> str:
    """A key as the player reads it."""
    return _LABELS.get(chord) or chord.replace("_", " ").title()


def action_of(key: Key, bindings: Mapping[str, str]) -> str | None:
    """What a key is bound to. Ctrl also sprints, so Space and the like work with it down."""
    actions = {chord: action for action, chord in bindings.items()}
    return actions.get(key.chord) or (actions.get(key.name) if len(key.name) > 1 else None)
