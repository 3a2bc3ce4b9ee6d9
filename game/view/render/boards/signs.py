"""Draws the signs. Only those near the player are built, nearest first."""

import math
from collections.abc import Mapping

from game.sim.signs import Sign
from game.view.client.board_geometry import SIGN_HEIGHT, SIGN_POST, SIGN_WIDTH, ViewCone, sign_face
from game.view.engine.floating_origin import FloatingOrigin
from game.view.engine.game_entity import destroy_with_children
from game.view.render.boards.board import Board, Picture
from game.view.render.boards.text_images import sign_image
from game.view.ui.canvas import Rect

SIGHT = 64  # blocks; from further away a sign is a speck
_WOOD = (150, 112, 66)


class SignBoards:
    def __init__(self, parent: FloatingOrigin) -> None:
        self._parent = parent
        self._boards: dict[Sign, Board] = {}
        self._unbuilt: list[Sign] = []
        self._last_seen: object = None

    def update(self, signs: Mapping[str, Sign], cone: ViewCone, is_budgeted: bool) -> None:
        """Build one sign a frame when `is_budgeted`, and otherwise all."""
        seen = dict(signs), [along // 8 for along in cone.eye]
        if seen != self._last_seen:
            self._last_seen = seen
            self._choose(signs, cone)
        while self._unbuilt:
            sign = self._unbuilt.pop()
            self._boards[sign] = SignBoard(self._parent, sign)
            if is_budgeted:
                break

    def _choose(self, signs: Mapping[str, Sign], cone: ViewCone) -> None:
        far = {sign: math.dist(sign.position, cone.eye) for sign in signs.values()}
        for sign in list(self._boards):
            if far.get(sign, 2 * SIGHT) > 1.25 * SIGHT:
                destroy_with_children(self._boards.pop(sign))
        wanted = [sign for sign in far if far[sign] < SIGHT and sign not in self._boards]
        self._unbuilt = sorted(wanted, key=lambda sign: -far[sign])


class SignBoard(Board):
    def __init__(self, parent: FloatingOrigin, sign: Sign) -> None:
        super().__init__(parent, f"sign {sign.name}", sign_face(sign))
        rect = Rect(0, 0, SIGN_WIDTH, SIGN_HEIGHT)
        post = Rect(SIGN_WIDTH / 2 - 0.08, SIGN_HEIGHT, 0.16, SIGN_POST)
        self.slabs(_WOOD, (rect.inset(-0.06), -0.16, -0.03), (post, -0.15, -0.04))
        Picture(self, rect).show(sign_image(sign))
