"""The picture of the panel that is being drawn on. It is shown face on, under the interface."""

import numpy as np

from game.sim.simulation import Simulation
from game.view.engine.game_entity import OwnEntity
from game.view.engine.meshes import SQUARE, DynamicMesh
from game.view.engine.shaders import shader
from game.view.render.boards.cell_textures import CellTextures
from game.view.screens.panel_editor.editor import PanelEditor
from game.view.ui.canvas_renderer import SHADER_PRIORITY, CanvasRenderer


class PanelEditorPicture(OwnEntity):
    def __init__(self, interface: CanvasRenderer) -> None:
        super().__init__(interface, "panel editor")
        self._mesh = DynamicMesh(self, shader("panel_editor", "cells"), {"pixel": 2, "uv": 2})
        self._mesh.blend(order=0, through_walls=True, cull_bin="background")
        self._textures = CellTextures(self._mesh.node, "panel_editor", SHADER_PRIORITY)

    def refresh(self, sim: Simulation, editor: PanelEditor | None, scale: float) -> None:
        """`scale` is the number of pixels in a unit of the canvas."""
        if editor is None or editor.name not in sim.panels:
            self._mesh.fill(())
            return
        self._textures.refresh(sim.panels[editor.name], sim.world)
        whole, shown = editor.pan_zoom.picture, editor.pan_zoom.shown
        corners = SQUARE * shown[2:] + shown[:2]
        self._mesh.fill(np.hstack([np.round(corners * scale), (corners - whole[:2]) / whole[2:]]))
