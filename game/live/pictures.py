"""`sim.picture`. A child process draws, so it works from any thread and beside any Ursina app."""

import pickle
from threading import Lock

from PIL import Image

from game.live.child import Child, ChildEndedError
from game.sim.simulation import Simulation

_lock = Lock()
_child: Child | None = None  # It is kept, since starting one takes a second or two.


def take_picture(sim: Simulation, size: tuple[int, int], view_distance: int | None) -> Image.Image:
    global _child
    pickled = pickle.dumps(sim)
    with _lock:
        if not (_child and _child.is_own):
            _child = Child()
        try:
            return Image.frombytes("RGB", size, _child.call("draw", pickled, size, view_distance))
        except ChildEndedError:
            _child.close()
            _child = None
            raise
