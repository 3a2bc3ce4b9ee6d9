"""The actions that change the rules and add materials."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.automata.transition_notation import KEYWORDS
from game.errors import RefusalError
from game.modding.registry import is_name
from game.sim.actions.action import Action
from game.sim.blocks import BlockType, Kind
from game.sim.coords import BlockPos, Box
from game.sim.materials.after_edits import check_wakeable, wake_box, wake_for
from game.sim.rules.reactions import Reaction, built_in_chemistry
from game.sim.state import State

DENSITIES = {Kind.SOLID: 2500, Kind.POWDER: 1500, Kind.LIQUID: 1100, Kind.GAS: 1}  # by default
MOST_DENSITY = 1_000_000
_WAKING_WORK = 250_000  # enough for a snapshot, so that a rewind seldom has to wake all again


@dataclass(frozen=True)
class AddRule(Action):
    reaction: Reaction
    centre: BlockPos  # where the player stood

    def apply(self, state: State) -> int:
        """Add the rule last, and return its number."""
        world, blocks = state.world, state.world.blocks
        for name in self.reaction.filters:
            blocks.matching(name)
            blocks = blocks.for_filter(name)
        world.set_rules(blocks, reactions=(*world.chemistry.reactions, self.reaction))
        wake_for(world, [self.reaction], self.centre)
        state.work += _WAKING_WORK
        return len(world.chemistry.reactions)

    def line(self) -> str:
        return f"rule add {self.reaction.rule}"


@dataclass(frozen=True)
class RemoveRule(Action):
    number: int
    centre: BlockPos

    def apply(self, state: State) -> Reaction:
        reactions = list(state.world.chemistry.reactions)
        check_rule_number(self.number, reactions)
        removed = reactions.pop(self.number - 1)
        _replace_rules(state, tuple(reactions), self.centre)
        return removed

    def line(self) -> str:
        return f"rule remove {self.number}"


@dataclass(frozen=True)
class ResetRules(Action):
    centre: BlockPos

    def apply(self, state: State) -> None:
        _replace_rules(state, built_in_chemistry().reactions, self.centre)

    def line(self) -> str:
        return "rule reset"


@dataclass(frozen=True)
class WakeRules(Action):
    box: Box

    def apply(self, state: State) -> None:
        check_wakeable(self.box)
        wake_box(state.world, self.box)
        state.work += _WAKING_WORK

    def line(self) -> str:
        return f"rule wake {self.box}"


@dataclass(frozen=True)
class AddMaterial(Action):
    name: str
    kind: Kind
    color: str
    density: int
    tags: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        blocks = state.world.blocks
        for word in (self.name, *self.tags):
            if not is_name(word) or word in KEYWORDS:
                raise RefusalError(
                    f"'{word:.60}' cannot name a material or a tag: use a letter, then up to 39 "
                    f"letters, digits or underscores, and no word of the rule notation.",
                    bad_word=word,
                )
        if any(self.name in (block.name, *block.aliases) for block in blocks.offered.values()):
            raise RefusalError(
                f"There is a block called '{self.name}' already.", bad_word=self.name
            )
        material = BlockType(self.name, self.color, self.kind, density=self.density, tags=self.tags)
        state.world.set_rules(blocks=blocks.including([material]))

    def line(self) -> str:
        tags = f" tags={','.join(self.tags)}" if self.tags else ""
        kind = self.kind.name.lower()
        return f"material add {self.name} {kind} color={self.color} density={self.density}{tags}"


def rules_to_wake(before: Sequence[Reaction], after: Sequence[Reaction]) -> list[Reaction]:
    """The rules that a change makes new, or that it may leave no longer overruled."""
    were_overruled = any(each.changes_nothing for each in before if each not in after)
    return [each for each in after if were_overruled or each not in before]


def check_rule_number(number: int, reactions: Sequence[Reaction]) -> None:
    if not 1 <= number <= len(reactions):
        numbers = f"the last is {len(reactions)}" if reactions else "there are no rules"
        raise RefusalError(f"There is no rule '{number}': {numbers}.", bad_word=str(number))


def _replace_rules(state: State, reactions: tuple[Reaction, ...], centre: BlockPos) -> None:
    before = state.world.chemistry.reactions
    state.world.set_rules(reactions=reactions)
    if concerned := rules_to_wake(before, reactions):
        wake_for(state.world, concerned, centre)
        state.work += _WAKING_WORK
