"""The lines that give one world the blocks, scheduled ticks and pebbles of another."""

from collections.abc import Iterator

from game.console.test_export.book_action import ScheduleTick
from game.console.test_export.differences import differences
from game.sim.actions.blocks import SetData
from game.sim.actions.entities import Kill, SummonPebble
from game.sim.coords import BlockPos, Box
from game.sim.entities import Entities
from game.sim.entities.rows import PEBBLE
from game.sim.mods.block_data import EMPTY
from game.sim.state import State
from game.sim.world import World


def block_lines(world: World, wanted: World, within: Box) -> Iterator[str]:
    for box, block in differences(world, wanted, within):
        where = f"setblock {box.low}" if box.volume == 1 else f"fill {box}"
        yield f"{where} {block} strict"


def scheduled_tick_lines(world: World, wanted: World, within: Box) -> Iterator[str]:
    scheduled = {tuple(row[:4]) for row in world.scheduled_ticks().tolist()}
    for x, y, z, kind, wait in wanted.scheduled_ticks().tolist():
        if within.holds((x, y, z)) and (x, y, z, kind) not in scheduled:
            yield ScheduleTick(BlockPos(x, y, z), kind, wait).line()


def data_lines(state: State, wanted: State, within: Box) -> Iterator[str]:
    """The lines that make mods' blocks remember what they do in another state."""
    texts = dict.fromkeys((at for at, _ in state.mods.data), EMPTY) | dict(wanted.mods.data)
    for at, text in texts.items():
        if within.holds(at) and text != state.mods.data.get(at):
            yield SetData(at, text).line()


def pebble_lines(entities: Entities, wanted: Entities) -> list[str]:
    """Pebbles are the only entities that change blocks."""
    present, pebbles = _pebbles(entities), _pebbles(wanted)
    if present == pebbles:
        return []
    return [action.line() for action in [Kill("pebble")] * bool(present) + [*pebbles]]


def _pebbles(entities: Entities) -> list[SummonPebble]:
    _, columns = entities.dump()
    chosen = columns["kind"] == PEBBLE
    rows = zip(*(columns[name][chosen].tolist() for name in ("position", "velocity", "born")))
    return [SummonPebble(tuple(at), tuple(velocity), -born) for at, velocity, born in rows]
