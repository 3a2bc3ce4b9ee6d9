"""What a simulation needs from layers that it cannot import. `game/__init__.py` provides it."""

from collections.abc import Callable
from typing import Any

# The functions that build on a terrain before its history begins, such as the gallery's, by the
# terrain's name. Each is given the new `Simulation`.
TERRAIN_BUILDERS: dict[str, Callable[[Any], None]] = {}

# Draws what a simulation's player sees, at a size and a view distance.
take_picture: Callable[[Any, tuple[int, int], int | None], Any]
