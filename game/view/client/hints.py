"""The opening hints: one at a time, each leaving once the player has done what it says."""

from collections.abc import Mapping
from typing import NamedTuple

from game.view.input.key_bindings import label


class Hint(NamedTuple):
    step: str
    title: str
    text: str  # {action} stands for that action's key


HINTS = (
    Hint(
        "walk",
        "Look around",
        "Walk with {forward} {left} {back} {right}. Press {jump} twice to fly.",
    ),
    Hint("water", "Pour water", "Press 1, aim at the ground nearby and {use}."),
    Hint("sponge", "Soak it up", "Press 2 for the sponge and {use} in the water."),
    Hint("panel", "Open a panel", "Aim at a panel of cells and {use} to draw on it."),
    Hint(
        "draw",
        "Draw a glider",
        "On the panel, Space pauses and C clears. Click these five cells, then press Space.",
    ),
    Hint("rule", "Change a rule", "Press {console} and type: {example}"),
    Hint("rewind", "Turn back time", "Hold {rewind} to rewind the whole world."),
    Hint("help", "That is the tour", "Press {help} to see every key."),
)


class Hints:
    def __init__(self) -> None:
        self._done: set[str] = set()

    def did(self, step: str) -> None:
        """Note that the player has taken a step. Its hint is skipped, even if it comes later."""
        self._done.add(step)

    def restart(self) -> None:
        self._done.clear()

    @property
    def current(self) -> Hint | None:
        return next((hint for hint in HINTS if hint.step not in self._done), None)


def worded(hint: Hint, keys: Mapping[str, str], panel: str | None) -> str:
    """A hint's text with the player's own keys, and the name of a panel that exists."""
    labels = {action: label(chord).replace("Right c", "right c") for action, chord in keys.items()}
    example = f"panel rule {panel} highlife" if panel else "gamerule sponge_model cube"
    return hint.text.format(**labels, example=example)
