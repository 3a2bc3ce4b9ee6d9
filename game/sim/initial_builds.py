"""The functions that build on a terrain before its history begins, such as the gallery's.

They run console scripts, which this layer cannot import, so `game/__init__.py` registers them.
"""

from collections.abc import Callable
from typing import Any

# By the terrain's name. Each function is given the new `Simulation`.
TERRAIN_BUILDERS: dict[str, Callable[[Any], None]] = {}
