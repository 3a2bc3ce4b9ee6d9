"""Fits a state to the mods as they are declared now: after a `reload`, or when it is opened."""

from contextlib import suppress
from dataclasses import replace

from game.automata.modded import ModRule, mod_rules
from game.errors import RefusalError
from game.modding.errors import ModError
from game.modding.registry import AUTOMATON, BLOCK, REGISTRY, TERRAIN, Declared
from game.sim.blocks import Blocks, BlockType, mod_blocks
from game.sim.panels import Panels
from game.sim.panels.settings import with_rule
from game.sim.state import State


def has_changed_for(state: State, before: Declared | None) -> bool:
    """Whether any code that a state has used is not as it was. None stands for unknown code."""
    used = {*state.used_mods, *state.mod_trail}
    if before is None:
        return bool(used)
    if terrain := REGISTRY.get(TERRAIN, state.world.land.name):  # It may have new blocks.
        used |= {one.key for one in REGISTRY.declared.values() if one.module == terrain.module}
    return any(before.get(key) is not REGISTRY.declared.get(key) for key in used)


def with_present_mods(old: State, before: Declared | None) -> State:
    """A copy of a state in which all that belongs to a missing mod is at rest."""
    state = old.copy()
    world, mods = state.world, state.mods
    mods.files = mods.files | {key: one.mod for key, one in (before or {}).items()}
    blocks = _redeclared(world.blocks, world.land.name)
    missing = [one.key for one in blocks.types.values() if one.key and _is_missing(one)]
    ticks = mods.put_to_rest(mods.with_resting(world.scheduled_ticks()), missing)
    state.world = world.changed_to(world.land.with_blocks(blocks), blocks, ticks)
    try:
        _ = state.world.chemistry.tables
    except RefusalError as refusal:
        raise ModError(f"A rule of this world needs a mod's block as it was. {refusal}") from None
    _redefine_automata(state.panels, before or {})
    return state


def missing_mods(state: State) -> list[str]:
    """A sentence for each mod from which a state uses something that is not declared."""
    parts: dict[str, list[str]] = {}
    for (kind, name), mod in state.used_mods.items():
        if not REGISTRY.get(kind, name):
            parts.setdefault(mod, []).append(f"the {kind} {name}")
    return [f"{_lack_of(mod)}: {', '.join(names)}." for mod, names in parts.items()]


def _lack_of(mod: str) -> str:
    if any(one.mod == mod for one in REGISTRY.declared.values()):
        return f"{mod} no longer declares these, so they are at rest"
    return f"This world uses {mod}, which is missing. These are at rest until it is back"


def _is_missing(block: BlockType) -> bool:
    return REGISTRY.get(BLOCK, block.name) is None


def _redeclared(blocks: Blocks, terrain: str) -> Blocks:
    declared = mod_blocks()
    again = [declared[name] for name, old in blocks.types.items() if old.key and name in declared]
    return blocks.replacing(again).for_terrain(terrain)


def _redefine_automata(panels: Panels, before: Declared) -> None:
    """A panel keeps every state that a cell is in, and each parameter that the player has set."""
    rules = mod_rules()
    for panel in panels.automaton_panels():
        old = panel.automaton.rule
        if not (isinstance(old, ModRule) and (rule := rules.get(old.name))):
            continue
        earlier = before.get((AUTOMATON, old.name))
        defaults = earlier.details.parameters if earlier else {}
        for key, value in old.parameters.items() - defaults.items():
            with suppress(RefusalError):
                rule = rule.with_parameters({key: value})
        highest = max(int(one.cells.max()) for one in (panel.automaton, panel.start) if one)
        kept = enumerate(old.states[len(rule.states) : highest + 1], len(rule.states))
        extra = (state._replace(name=f"state{number}") for number, state in kept)
        panels.put(with_rule(panel, replace(rule, cell_states=(*rule.states, *extra)), None, {}))
