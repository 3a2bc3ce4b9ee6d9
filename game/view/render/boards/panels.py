"""Draws each panel's frame, caption and cells. A panel that is out of view is not refreshed."""

import math
from time import perf_counter

from game.sim.panels import AutomatonPanel, Panel
from game.sim.panels.geometry import Face
from game.sim.simulation import Simulation
from game.sim.world import World
from game.view.client.board_geometry import ViewCone, middle_of
from game.view.client.timestep import within
from game.view.engine.floating_origin import FloatingOrigin
from game.view.engine.game_entity import destroy_with_children
from game.view.render.boards.board import Board, Picture
from game.view.render.boards.cell_textures import CellTextures
from game.view.render.boards.text_images import CAPTION_SIZE, caption_image
from game.view.ui.canvas import Rect
from game.view.ui.theme import CARD

UPLOAD_BUDGET = 0.002  # seconds of a frame; the panels left over go first in the next
# Seconds between refreshes, for each of its own widths that a panel is away.
CELLS_PERIOD, CAPTION_PERIOD = 0.015, 0.25
LEGIBLE = 6  # widths, from beyond which a caption cannot be read
UPLOAD_BACKOFF = 5  # times as long as an upload took, before the same panel's next


class PanelBoards:
    def __init__(self, parent: FloatingOrigin) -> None:
        self._parent = parent
        self._boards: dict[str, PanelBoard] = {}

    def update(self, sim: Simulation, cone: ViewCone, is_budgeted: bool) -> None:
        faces = {name: panel.face for name, panel in sim.panels.items()}
        for name, board in list(self._boards.items()):
            if board.face != faces.get(name):
                destroy_with_children(self._boards.pop(name))
        seen = [name for name, face in faces.items() if cone.sees(face)]
        seen.sort(key=lambda name: self._boards[name].due if name in self._boards else 0)
        for turn in within(UPLOAD_BUDGET if is_budgeted else math.inf, len(seen)):
            name = seen[turn]
            if name not in self._boards:
                self._boards[name] = PanelBoard(self._parent, name, faces[name])
            if cone.is_in_front_of(faces[name]):
                self._boards[name].refresh(sim.panels[name], sim.world, cone, is_budgeted)


class PanelBoard(Board):
    def __init__(self, parent: FloatingOrigin, name: str, face: Face) -> None:
        super().__init__(parent, f"panel {name}", face)
        self.due = 0.0  # when it may next be refreshed
        self._caption_due, self._words = 0.0, ("", "")
        rim, width = 0.06 + face.width / 100, max(face.width, face.height / 2)
        height = width * CAPTION_SIZE[1] / CAPTION_SIZE[0]
        cells = Rect(0, 0, face.width, face.height)
        self._strip = Rect((face.width - width) / 2, -height - rim / 2, width, height)
        self.slabs(CARD, (cells.inset(-rim), -0.25, -0.04), (self._strip.inset(-rim), -0.25, -0.04))
        self._textures = CellTextures(self.quad(cells, "cells"), "board")
        self._caption = Picture(self, self._strip)

    def refresh(self, panel: Panel, world: World, cone: ViewCone, is_budgeted: bool) -> None:
        now = perf_counter()
        if is_budgeted and now < self.due:
            return
        self._textures.refresh(panel, world)
        away = max(math.dist(cone.eye, middle_of(self.face)) / self._strip.width, 1)
        if (
            not is_budgeted
            or not self._caption_due
            or (away < LEGIBLE and now >= self._caption_due)
        ):
            self._caption_due = now + CAPTION_PERIOD * min(away, LEGIBLE)
            if self._words != (words := _caption(panel)):
                self._words = words
                self._caption.show(caption_image(*words))
        self.due = now + max(UPLOAD_BACKOFF * (perf_counter() - now), CELLS_PERIOD * away)


def _caption(panel: Panel) -> tuple[str, str]:
    if not isinstance(panel, AutomatonPanel):
        return panel.name, panel.caption
    automaton = panel.automaton
    figures = f"Generation {automaton.generation:,}, population {automaton.population:,}"
    rule = str(automaton.rule)
    return rule if rule.split()[0] == panel.name else f"{panel.name}: {rule}", figures
