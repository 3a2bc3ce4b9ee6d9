"""The reactions of one world, and the building of the tables that the kernels read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.automata.transition_notation import (
    UNCHANGED,
    Beside,
    Condition,
    Transition,
    parse_transition,
)
from game.errors import RefusalError
from game.paths import ASSETS
from game.sim.blocks import NO_BLOCK, Blocks, BlockState, built_in_blocks, split_state
from game.sim.blocks.flags import (
    EXPLOSIVE,
    FINITE,
    FLOWS,
    LOOSE,
    REACTS,
    VACANT,
    WAKES,
)
from game.sim.blocks.table import table_of
from game.sim.grid.directions import DOWN, EAST, NORTH, SOUTH, UP, WEST
from game.sim.rules.reaction_tables import (
    CERTAIN,
    CONDITION,
    COUNTED,
    NEIGHBOUR,
    RULE,
    SUBJECT,
    ReactionTables,
)

Fits = NDArray[np.bool_]  # as [row, id]

MOST_RULES = 256
SIDES = {"above": UP, "below": DOWN, "north": NORTH, "south": SOUTH, "west": WEST, "east": EAST}


class Reaction(NamedTuple):
    rule: Transition
    stopped_at: str = ""  # the limit that it ran into, if it ran away

    @staticmethod
    def parse(text: str) -> "Reaction":
        """Read a reaction as a player types it. This does not check that its blocks exist."""
        rule = parse_transition(text, neighbours=6, sides=tuple(SIDES))
        for product in (rule.target, rule.neighbour_target):
            if product.startswith("#"):
                raise RefusalError(
                    f"A rule must make one block, not the tag '{product:.60}'.", bad_word=product
                )
        return Reaction(rule)

    @property
    def warning(self) -> str:
        return (
            f"The rule {self.rule} has stopped: its growth reached the limit of {self.stopped_at}."
        )

    @property
    def changes_nothing(self) -> bool:
        """Whether its only effect is to overrule earlier rules."""
        rule = self.rule
        keeps_neighbour = rule.neighbour_target in (UNCHANGED, rule.neighbour)
        return rule.target in (UNCHANGED, rule.source) and keeps_neighbour and not rule.explode

    @property
    def filters(self) -> list[str]:
        """The blocks and tags that it looks for."""
        rule = self.rule
        names = rule.source, rule.neighbour, *(each.subject for each in rule.conditions)
        return [name for name in names if name]

    def products(self, blocks: Blocks) -> list[BlockState]:
        """The states that it makes. It is refused if it names an unknown block or tag."""
        rule = self.rule
        for name in self.filters:
            blocks.unchecked_matching(name)
        return [blocks.state(to) for to in (rule.target, rule.neighbour_target) if to != UNCHANGED]


@dataclass(frozen=True, eq=False)
class Chemistry:
    """A world's reactions, numbered from 1, with its block registry. It is immutable."""

    blocks: Blocks
    reactions: tuple[Reaction, ...]

    def among(self, blocks: Blocks) -> "Chemistry":
        """The same reactions with another block registry."""
        return self if blocks is self.blocks else replace(self, blocks=blocks)

    def with_reactions(self, reactions: tuple[Reaction, ...]) -> "Chemistry":
        """A copy with other reactions, whose registry also has every state that they make."""
        if len(reactions) > MOST_RULES:
            raise RefusalError(f"A world has at most {MOST_RULES} rules.")
        new = [reaction for reaction in reactions if reaction not in self.reactions]
        products = [state for reaction in new for state in reaction.products(self.blocks)]
        return Chemistry(self.blocks.including(states=products), reactions)

    @property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each rule that ran away and was stopped."""
        return tuple(reaction.warning for reaction in self.reactions if reaction.stopped_at)

    @cached_property
    def rules(self) -> ReactionTables:
        rows = list(self._rows())
        becomes = np.full((len(rows), 2, len(self.blocks.states) + 1), NO_BLOCK, np.uint16)
        records, conditions = [], list[Condition]()
        for sides, (number, rule) in zip(becomes, rows):
            sides[SUBJECT, :-1] = self._outcomes(rule.source, rule.target)
            sides[NEIGHBOUR, :-1] = self._outcomes(rule.neighbour, rule.neighbour_target)
            span = len(conditions), len(conditions) + len(rule.conditions)
            chance, is_own = math.ceil(float(rule.chance) * CERTAIN), rule not in _built_in_rules()
            records.append((number, chance, bool(rule.neighbour), rule.explode, *span, is_own))
            conditions += rule.conditions
        members = np.zeros((len(conditions), becomes.shape[2]), np.bool_)
        for row, condition in zip(members, conditions):
            row[:-1] = self.blocks.unchecked_matching(condition.subject)
        ids, by_id = np.nonzero(becomes[:, SUBJECT].T != NO_BLOCK)
        return ReactionTables(
            np.array(records, RULE),
            becomes,
            np.array(list(map(_condition, conditions)), CONDITION),
            members,
            by_id.copy(),
            np.searchsorted(ids, np.arange(becomes.shape[2])),
            self._first_ids,
        )

    @cached_property
    def tables(self) -> dict[str, NDArray[Any]]:
        """The tables, indexed by block id, that go into the grid's shared record."""
        flags, fits = table_of(self.blocks).flags, self.rules.becomes[..., :-1] != NO_BLOCK
        subjects, partners = fits[:, SUBJECT], fits[:, NEIGHBOUR]
        bits = (np.uint64(1) << np.arange(len(fits), dtype=np.uint64) % np.uint64(64))[:, None]
        return {
            "flags": flags | self._reaction_flags(subjects, partners),
            "amounts": table_of(self.blocks).amount * (flags & FINITE != 0),
            "densities": np.array([block.density for block in self.blocks.type_by_id]),
            "subject_of": np.bitwise_or.reduce(bits * subjects, axis=0),
            "partner_in": np.bitwise_or.reduce(bits * partners, axis=0),
        }

    @cached_property
    def wakes(self) -> NDArray[np.bool_]:
        """For each id, whether a write at it or next to it may wake something."""
        return self.tables["flags"] & WAKES != 0

    @cached_property
    def _first_ids(self) -> NDArray[np.int64]:
        """For each id, the first id of its block."""
        return table_of(self.blocks).block.astype(np.int64)

    def _reaction_flags(self, subjects: Fits, partners: Fits) -> NDArray[Any]:
        flags, rules = table_of(self.blocks).flags, self.rules.rules
        is_pair = rules["is_pair"] != 0
        # To catch a pair with no conditions, only one of its two blocks needs the WAKES flag.
        # Giving it to the one that is not air, water or lava keeps flowing water cheap.
        is_common = (partners & (flags & (FLOWS | VACANT) != 0)).any(axis=1)
        by_partner = is_pair & (rules["first"] == rules["end"]) & ~is_common
        is_watched = np.where(by_partner[:, None], partners, subjects).any(axis=0)
        is_fuse = is_pair & (rules["radius"] > 0) & partners[:, self.blocks.ids["fire"]]
        return (
            REACTS * subjects.any(axis=0)
            | WAKES * (is_watched | (flags & LOOSE != 0))
            | EXPLOSIVE * subjects[is_fuse].any(axis=0)
        )

    def _rows(self) -> Iterator[tuple[int, Transition]]:
        """The rules that can fire, with their numbers, the last first."""
        for number, reaction in reversed(list(enumerate(self.reactions, 1))):
            rule = reaction.rule
            if rule.chance and not reaction.stopped_at:
                yield number, rule
                if reaction.changes_nothing and rule.neighbour and not rule.conditions:
                    # It must also overrule a rule that names the same pair the other way round.
                    turned = Transition(rule.neighbour, UNCHANGED, rule.source, chance=rule.chance)
                    yield number, turned

    def _outcomes(self, pattern: str | None, product: str) -> NDArray[np.int64]:
        """What each id becomes, or NO_BLOCK if it does not match. With no pattern, all match."""
        blocks, made = self.blocks, np.arange(len(self.blocks.states))
        if product != UNCHANGED:
            block = blocks.ids[blocks.state(product)]
            # A bare name keeps the state of that same block, and the amount of a finite liquid.
            is_bare, is_finite = not split_state(product)[1], table_of(blocks).having(FINITE)
            made = np.select(
                [
                    is_bare & (self._first_ids == self._first_ids[block]),
                    is_bare & is_finite & is_finite[block],
                ],
                [made, self._first_ids[block] - 1 + table_of(blocks).amount],
                block,
            )
        return np.where(blocks.unchecked_matching(pattern) if pattern else True, made, NO_BLOCK)


def _condition(condition: Condition) -> tuple[int, int]:
    if isinstance(condition, Beside):
        return SIDES[condition.side], 1 << (not condition.negated)
    return COUNTED, sum(condition.holds(count) << count for count in range(7))


@cache
def built_in_chemistry() -> Chemistry:
    lines = (ASSETS / "reactions.tide").read_text("utf-8").splitlines()
    rules = [line.removeprefix("rule add ") for line in lines if line.startswith("rule add ")]
    return Chemistry(built_in_blocks(), tuple(map(Reaction.parse, rules)))


@cache
def _built_in_rules() -> frozenset[Transition]:
    return frozenset(reaction.rule for reaction in built_in_chemistry().reactions)
