"""The picture of the panel that is being drawn on, face on, under the interface."""

from typing import Any

import numpy as np

from game.sim.simulation import Simulation
from game.view.engine.meshes import SQUARE, DynamicMesh
from game.view.engine.startup import shader
from game.view.render.boards.cell_textures import CellTextures
from game.view.screens.panel_editor.editor import PanelEditor


class PanelEditorPicture:
    def __init__(self, parent: Any) -> None:
        self._mesh = DynamicMesh(parent, shader("panel_editor", "cells"), {"pixel": 2, "uv": 2})
        self._mesh.node.set_depth_test(False)
        self._textures = CellTextures(self._mesh.node, "panel_editor")

    def update(self, sim: Simulation, drawing: PanelEditor | None, scale: float) -> None:
        """`scale` is the pixels to a unit of the canvas."""
        if drawing is None or drawing.name not in sim.panels:
            self._mesh.fill(())
            return
        self._textures.refresh(sim.panels[drawing.name], sim.world)
        whole, shown = drawing.pan_zoom.picture, drawing.pan_zoom.shown
        corners = SQUARE * shown[2:] + shown[:2]
        self._mesh.fill(np.hstack([np.round(corners * scale), (corners - whole[:2]) / whole[2:]]))

    def remove(self) -> None:
        self._mesh.node.remove_node()
