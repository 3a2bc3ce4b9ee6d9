"""The lines that give a fresh world the rules and materials of another."""

from collections.abc import Iterator

from game.sim.blocks import built_in_blocks
from game.sim.gamerules import DEFAULTS, spell
from game.sim.materials.actions import AddMaterial
from game.sim.materials.chemistry import built_in_chemistry
from game.sim.world import World
from game.storage.foreign import FOREIGN


def rule_lines(world: World) -> Iterator[str]:
    """Only what differs from the defaults, so that a test notices when a default changes."""
    for name, value in world.gamerules.items():
        if value != DEFAULTS[name]:
            yield f"gamerule {name} {spell(value)}"
    for name, block in world.blocks.types.items():
        if name not in built_in_blocks().types and FOREIGN not in block.tags:
            yield AddMaterial(name, block.kind, block.color, block.density, block.tags).line()
    yield from _reaction_lines(world)


def _reaction_lines(world: World) -> Iterator[str]:
    rules = [reaction.rule for reaction in world.chemistry.reactions if not reaction.stopped_at]
    kept = 0
    for built_in in built_in_chemistry().reactions:
        if rules[kept : kept + 1] == [built_in.rule]:
            kept += 1
        else:
            yield f"rule remove {kept + 1}"
    for rule in rules[kept:]:
        yield f"rule add {rule}"
