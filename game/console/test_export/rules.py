"""The lines that give one world the rules and materials of another."""

from collections.abc import Iterator

from game.console.test_export.growth_actions import StopRule
from game.console.test_export.import_action import import_lines
from game.sim.actions.materials import AddMaterial
from game.sim.gamerules import spell
from game.sim.rules.reactions import Reaction
from game.sim.rules.runaway_limit import CHUNK_LIMIT
from game.sim.world import World
from game.storage.schematics.block_states import FOREIGN


def rule_lines(world: World, wanted: World) -> Iterator[str]:
    """Only what differs is written, so that a test fails when a default changes."""
    for name, value in wanted.gamerules.items():
        if value != world.gamerules[name]:
            yield f"gamerule {name} {spell(value)}"
    for name, block in wanted.blocks.types.items():
        if name not in world.blocks.types and FOREIGN not in block.tags and not block.key:
            yield AddMaterial(name, block.kind, block.color, block.density, block.tags).line()
    yield from import_lines(world.blocks, wanted.blocks)
    yield from _reaction_lines(world.chemistry.reactions, wanted.chemistry.reactions)


def _reaction_lines(present: tuple[Reaction, ...], wanted: tuple[Reaction, ...]) -> Iterator[str]:
    """A stopped rule stays in the list, since a rule's random numbers depend on its place there."""
    kept: list[Reaction] = []
    for reaction in present:
        if len(kept) < len(wanted) and reaction in (_running(wanted[len(kept)]), wanted[len(kept)]):
            kept.append(reaction)
        else:
            yield f"rule remove {len(kept) + 1}"
    for reaction in wanted[len(kept) :]:
        kept.append(_running(reaction))
        yield f"rule add {reaction.rule}"
    for number, (now, then) in enumerate(zip(kept, wanted), 1):
        if now != then:
            yield StopRule(number, "chunks" if then.stopped_at == CHUNK_LIMIT else "cells").line()


def _running(reaction: Reaction) -> Reaction:
    return Reaction(reaction.rule)
