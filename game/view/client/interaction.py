"""Finds what the player aims at, and breaks, places or uses it when they click."""

import math
from itertools import count

from game.errors import RefusalError
from game.sim.actions.entities import Shoot
from game.sim.actions.panels import AddPanel, RemovePanel
from game.sim.blocks import BlockType
from game.sim.blocks.flags import EMPTY, LIQUID_BLOCK, OPAQUE, REPLACEABLE, SOLID, SPONGE
from game.sim.coords import BlockPos, in_world
from game.sim.panels import Panel
from game.sim.panels.geometry import Face
from game.sim.physics.player import Vector
from game.sim.physics.raycast import REACH, Hit, cells_along, first_hit, target
from game.sim.signs import Sign
from game.sim.simulation import Simulation
from game.view.client.board_geometry import sign_face
from game.view.client.inspector import Inspector
from game.view.client.particle_effects import ParticleEffects

FAR_REACH = 48.0  # blocks, for panels, signs and the corners of a selection


class Interaction:
    """At most one of `hit`, `panel` and `sign` is set: whichever is nearest under the crosshair."""

    def __init__(self, sim: Simulation, effects: ParticleEffects, inspector: Inspector) -> None:
        self.hit: Hit | None = None
        self.panel: Panel | None = None
        self.sign: Sign | None = None
        self.sponge_site: BlockPos | None = None  # where the sponge in hand would go
        self._sim, self._effects, self._inspector = sim, effects, inspector
        self._aimed: object = None

    def follow(self) -> None:
        """Aim again if the player or the world has moved."""
        sim, player = self._sim, self._sim.player
        moment = sim.world, sim.time, sim.history.timeline.cursor
        now = player.eyes, player.look, player.held, moment
        if now != self._aimed:
            self._aimed = now
            self._aim()

    def _aim(self) -> None:
        sim, eyes, look = self._sim, self._sim.player.eyes, self._sim.player.look
        self.hit, self.panel, self.sign = target(sim.world, eyes, look), None, None
        distance, board = self._nearest_board(eyes, look)
        if self.hit:
            is_in_sight = distance < self.hit.distance
        else:
            is_in_sight = distance < FAR_REACH and not self._is_behind(
                OPAQUE, eyes, look, distance - 0.1
            )
        if is_in_sight:
            self.hit = None
            self.sign, self.panel = (board, None) if isinstance(board, Sign) else (None, board)
        self.sponge_site = self._site() if sim.player.held == "sponge" and not is_in_sight else None

    def is_hidden(self, eye: Vector, point: Vector, view_distance: float) -> bool:
        """Whether a point is beyond the fog, or behind a solid block, a panel or a sign."""
        if not (distance := math.dist(eye, point)):
            return False
        x, y, z = ((to - at) / distance for at, to in zip(eye, point))
        return (
            math.dist(eye[::2], point[::2]) > view_distance
            or self._nearest_board(eye, (x, y, z))[0] < distance
            or self._is_behind(
                OPAQUE | SOLID, eye, (x, y, z), min(distance - 0.01, 2 * view_distance)
            )
        )

    def _nearest_board(self, eyes: Vector, look: Vector) -> tuple[float, Panel | Sign | None]:
        sim = self._sim
        faces: list[tuple[Face, Panel | Sign]] = [(sign_face(s), s) for s in sim.signs.values()]
        faces += [(panel.face, panel) for panel in sim.panels.values()]
        hits = [(face.hit(eyes, look, 1, 1), board) for face, board in faces]
        meetings = [(hit.distance, board) for hit, board in hits if hit]
        return min(meetings, key=lambda meeting: meeting[0], default=(math.inf, None))

    def _is_behind(self, flags: int, eyes: Vector, look: Vector, distance: float) -> bool:
        """Whether a block with any of these flags lies within a distance along a line of sight."""
        cells = (hit.block for hit in cells_along(eyes, look, distance))
        return any(in_world(*cell) and self._sim.world.flags_at(cell) & flags for cell in cells)

    def distant_hit(self) -> Hit | None:
        """The block aimed at, even if it is too far away to touch."""
        player = self._sim.player
        return self.hit or target(self._sim.world, player.eyes, player.look, FAR_REACH)

    def first_in_sight(self) -> BlockPos | None:
        """The first cell within reach that is not air, liquids included."""
        sim = self._sim
        hit = first_hit(
            sim.world, sim.player.eyes, sim.player.look, REACH, ~sim.world.table.having(EMPTY)
        )
        return hit.block if hit else None

    def block_around_eyes(self) -> BlockType | None:
        """The opaque block that the player's eyes are in, if any."""
        cell = BlockPos(*map(math.floor, self._sim.player.eyes))
        is_opaque = in_world(*cell) and self._sim.world.flags_at(cell) & OPAQUE
        return self._type_at(cell) if is_opaque else None

    def nearest_panel(self) -> str | None:
        panels, here = self._sim.panels.automaton_panels(), self._sim.player.position
        return min(panels, key=lambda panel: math.dist(panel.at, here)).name if panels else None

    def break_block(self) -> str | None:
        """Break the block aimed at. With the panel tool, remove a panel and return its name."""
        if self.panel and self._sim.player.held == "panel":
            self._sim.apply(RemovePanel(self.panel.name))
            return self.panel.name
        if self.hit:
            block = self._type_at(self.hit.block)
            self._sim.dig(self.hit.block)
            self._effects.broke(self.hit.block, block)
        return None

    def use(self) -> BlockType | None:
        """Use the tool in hand, or place the block in hand and return it."""
        player = self._sim.player
        if self.hit and player.pose != "sneaking" and self._sim.use(self.hit.block):
            return None
        if player.held == "bucket":
            self.scoop()
        elif player.held == "sling":
            self._sim.apply(Shoot(player.eyes, player.look))
        elif player.held == "panel":
            self._put_up_panel()
        elif site := self._site():
            return self._place(site, player.held)
        else:
            raise RefusalError("Nothing is within reach: aim at the ground closer by.")
        return None

    def scoop(self) -> None:
        sim = self._sim
        hit = target(sim.world, sim.player.eyes, sim.player.look, sources=True)
        if not hit or not sim.world.flags_at(hit.block) & LIQUID_BLOCK:
            raise RefusalError("Aim at a source to scoop it up.")
        block = self._type_at(hit.block)
        sim.set(hit.block, "air")
        self._effects.broke(hit.block, block)

    def _put_up_panel(self) -> None:
        """Stand a panel of Life on the block aimed at, or else in the air, facing the player."""
        sim, player = self._sim, self._sim.player
        ahead = [math.floor(at + REACH * way) for at, way in zip(player.eyes, player.look)]
        at = self._site() or BlockPos(*ahead).offset(0, -2, 0)
        name = next(name for number in count(1) if (name := f"panel{number}") not in sim.panels)
        facing = player.facing.opposite.name.lower()
        sim.apply(AddPanel(name, "life", {"at": at, "facing": facing, "blocks": 4, "rate": 10}))

    def _site(self) -> BlockPos | None:
        """Where a block would go: against the one aimed at, or else into the first source."""
        sim = self._sim
        if not self.hit:
            source = target(sim.world, sim.player.eyes, sim.player.look, sources=True)
            return source.block if source else None
        if sim.world.flags_at(self.hit.block) & REPLACEABLE:
            return self.hit.block
        site = self.hit.block.relative(self.hit.face)
        return site if in_world(*site) and not sim.world.flags_at(site) & SOLID else None

    def _place(self, site: BlockPos, held: str) -> BlockType | None:
        block, displaced = self._sim.blocks.type_of(held), self._type_at(site)
        flags = self._sim.world.flags_of(block.name)
        if flags & SOLID and self._sim.player.overlaps(site):
            return None
        search = self._inspector.search_at(site) if flags & SPONGE else None
        self._sim.place(site, held)
        if search:
            self._inspector.remember(search)
        self._effects.placed(site, block, displaced)
        return block

    def _type_at(self, position: BlockPos) -> BlockType:
        return self._sim.blocks.type_by_id[self._sim.world.block_at(*position)]
