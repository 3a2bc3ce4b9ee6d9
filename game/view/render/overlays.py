"""Draws outlines and markers in the world: the target, the selection and F4's overlays."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from game.sim.blocks.flags import FLOWS
from game.sim.coords import BOTTOM, CHUNK, TOP, BlockPos, Box
from game.sim.physics.currents import current
from game.sim.simulation import Simulation
from game.view.client.client import Client
from game.view.client.inspector import Search
from game.view.engine.floating_origin import FloatingOrigin
from game.view.engine.game_entity import OwnEntity
from game.view.engine.meshes import DynamicMesh
from game.view.engine.shaders import shader
from game.view.render.overlay_shapes import Rows, arrows, cage, cubes, lines
from game.view.ui.theme import GOLD, TIDE, WHITE, depth_colour

MOST_MARKERS = 2048
CURRENTS_REACH = 12  # blocks around the player
MOST_ARROWS = 400


class Overlay(OwnEntity):
    """An Entity whose mesh is rebuilt only when what it shows has changed."""

    def __init__(
        self, parent: FloatingOrigin, name: str, through_walls: bool = False, of_lines: bool = False
    ) -> None:
        super().__init__(parent, name)
        self._mesh = DynamicMesh(self, shader("solid"), {"place": 3, "tint": 4}, of_lines)
        self._mesh.blend(2 if through_walls else 1, through_walls)
        self._mesh.node.set_two_sided(False)
        self._subject: object = None

    def draw(self, subject: object, build: Callable[[], Rows]) -> None:
        """Show what `build` returns, in world coordinates; nothing if `subject` is false."""
        if not subject:
            self.erase()
        elif subject != self._subject:
            self._subject, rows = subject, build()
            if len(rows):
                x, y, z = rows[0, :3].tolist()
                rows[:, :3] -= x, y, z
                self.position = x, y, z
            self._mesh.fill(rows)

    def erase(self) -> None:
        if self._subject:
            self._subject = None
            self._mesh.fill(())


class Overlays:
    def __init__(self, parent: FloatingOrigin) -> None:
        self._target = Overlay(parent, "target outline")
        self._arrows = Overlay(parent, "currents")
        self._borders = Overlay(parent, "chunk borders", of_lines=True)
        self._selection = Overlay(parent, "selection", through_walls=True)
        self._search = Overlay(parent, "sponge search", through_walls=True)
        self._scheduled_ticks = Overlay(parent, "scheduled ticks", through_walls=True)
        self._all = (
            self._target,
            self._arrows,
            self._borders,
            self._selection,
            self._search,
            self._scheduled_ticks,
        )

    def refresh(self, client: Client) -> None:
        if client.interaction.block_around_eyes():
            for overlay in self._all:
                overlay.erase()
            return
        self._outline_aim(client)
        self._mark_search(client)
        self._show_overlay(client.sim, client.inspector.overlay)

    def _outline_aim(self, client: Client) -> None:
        hit = client.interaction.hit
        target = hit.block if hit and client.shows_hud else None
        self._target.draw(target, lambda: _outline([target], 0.01, (10, 14, 20, 255)))
        corners = [corner for corner in client.console.selection if corner]
        self._selection.draw(corners, lambda: _outline(corners, 0.06, TIDE))

    def _mark_search(self, client: Client) -> None:
        sim, inspector = client.sim, client.inspector
        if search := inspector.replay or (inspector.preview if client.shows_hud else None):
            count = search.count if inspector.replay else None
            subject = search.cells and (search.sponge, search.cells, count)
            self._search.draw(subject, lambda: _markers(search, count, sim.player.eyes))
        else:
            self._search.erase()

    def _show_overlay(self, sim: Simulation, overlay: str) -> None:
        here = sim.player.block
        self._borders.draw(overlay == "chunk borders" and here.chunk, lambda: _borders(here))
        moment = overlay and (here, sim.world, sim.time, sim.booked)
        self._scheduled_ticks.draw(
            overlay == "scheduled ticks" and moment, lambda: _scheduled_ticks(sim)
        )
        moment = overlay and (here, sim.world, sim.time // 10, sim.settled)
        self._arrows.draw(overlay == "currents" and moment, lambda: _currents(sim))


def _outline(corners: Sequence[BlockPos | None], weight: float, colour: tuple[int, ...]) -> Rows:
    cells = np.array(corners)
    return cage(cells.min(0), cells.max(0) + 1, weight, colour)


def _markers(search: Search, count: int | None, eye: tuple[float, ...]) -> Rows:
    """The cells of a search by depth: small for a preview, larger for a replay up to `count`."""
    taken = search.cells[:count][-MOST_MARKERS:]
    cells = np.array([cell.position for cell in taken])
    colours = np.array([depth_colour(cell.depth) for cell in taken])
    # They are drawn through walls and water with no depth test, so the nearest must come last.
    order = np.argsort(-np.linalg.norm(cells + 0.5 - eye, axis=1))
    sponge = _outline([search.sponge], 0.05, GOLD)
    if count is None:
        return np.vstack([cubes(cells[order], 0.2, colours[order] - (0, 0, 0, 50)), sponge])
    newest = _outline([taken[-1].position], 0.04, WHITE)
    return np.vstack([cubes(cells[order], 0.4, colours[order]), sponge, newest])


def _borders(here: BlockPos) -> Rows:
    """A grid on the walls of the player's chunk, and the upright edges of those around it."""
    low = np.multiply(here.chunk, CHUNK)
    starts, ends = [], []
    for along, wall, side, step in product(range(3), (1, 2), (0, CHUNK), range(0, CHUNK + 1, 2)):
        start = np.roll((0, side, step) if wall == 1 else (0, step, side), along)
        starts.append(low + start)
        ends.append(low + start + np.roll((CHUNK, 0, 0), along))
    posts = np.array([(x, 0, z) for x, z in product(range(-1, 3), repeat=2)]) * CHUNK
    posts += low * (1, 0, 1)
    uprights = lines(posts + (0, BOTTOM, 0), posts + (0, TOP + 1, 0), (255, 70, 70, 255))
    return np.vstack([lines(starts, ends, GOLD), uprights])


def _scheduled_ticks(sim: Simulation) -> Rows:
    """The nearest cells with a scheduled tick, coloured by how soon it is due."""
    rows = sim.world.scheduled_ticks()
    far = np.linalg.norm(rows[:, :3] - sim.player.position, axis=1)
    rows = rows[np.argsort(far)[:MOST_MARKERS][::-1]]
    colours = np.array([depth_colour(ticks) for ticks in range(1, 6)])
    return cubes(rows[:, :3], 0.2, colours[np.clip(rows[:, 4] - 1, 0, 4)])


def _currents(sim: Simulation) -> Rows:
    """An arrow over each of the nearest cells of liquid that is open to the sky and moving."""
    here, reach = sim.player.block, CURRENTS_REACH
    box = Box(here.offset(-reach, -reach, -reach), here.offset(reach, reach, reach))
    ids = sim.world.read(box)
    amounts = (sim.world.table.amount * sim.world.table.having(FLOWS))[ids]
    places = np.argwhere((amounts[:, :-1] > 0) & (amounts[:, :-1] < 8) & (amounts[:, 1:] == 0))
    places = places[np.argsort(np.linalg.norm(places - reach, axis=1))[:MOST_ARROWS]]
    cells = places + box.low
    pushes = np.array([current(sim.world, BlockPos(*cell)) for cell in cells.tolist()])
    pushes = pushes.reshape(-1, 3) * (1, 0, 1)
    length = np.linalg.norm(pushes, axis=1, keepdims=True)
    middles = cells + (0.5, 0.2, 0.5) + amounts[tuple(places.T)][:, None] * (0, 1 / 9, 0)
    return arrows(middles, pushes / np.maximum(length, 1e-9), WHITE)
