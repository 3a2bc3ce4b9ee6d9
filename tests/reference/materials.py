"""The rules of docs/materials.md as slow, obvious code. Levelling is in `levelling.py`.

It is given the first blocks and the rules, and then runs by itself, taking nothing from the game.
Source water and lava, and the limits on runaway rules, are left out.
"""

import math
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from game.automata.transition_notation import Beside
from game.sim.blocks import Kind
from tests.reference.cave import (
    DOWN,
    EAST,
    FACES,
    FULL,
    NORTH,
    SIDES,
    SOUTH,
    UP,
    WEST,
    block_of,
    plus,
)
from tests.reference.dice import mix
from tests.reference.levelling import level

NAMED_SIDES = {
    "above": UP,
    "below": DOWN,
    "north": NORTH,
    "south": SOUTH,
    "west": WEST,
    "east": EAST,
}
ITSELF = (0, 0, 0)
# A change wakes its own cell, the four beside it, and the cells above and below those five.
WOKEN = [(x, y, z) for x, _, z in [ITSELF, *SIDES] for y in (-1, 0, 1)]


class SlowMaterials:
    """A cave in which every block has just been placed. `rules` are numbered from 1."""

    def __init__(self, cave, rules):
        self.cave, self.rules = cave, numbered(rules)
        self.awake, self.to_level = set(), set()
        self.wake_around(cave.blocks)

    def tick(self):
        cave = self.cave
        cave.time, cave.changed = cave.time + 1, set()
        awake = cave.bottom_up(self.awake, "order")
        may_react = react(cave, self.rules, awake)
        move_powders(cave, awake)
        move_liquids(cave, awake)
        may_drift = move_gases(cave, awake, may_react)
        if cave.time % 4 == 0:
            level(cave, self.to_level)
            self.to_level = set()
        self.awake = may_react | may_drift
        self.wake_around(cave.changed)

    def wake_around(self, changed):
        cave = self.cave
        for at in {plus(at, step) for at in changed for step in WOKEN} & cave.blocks.keys():
            can_move = cave[at].kind in (Kind.POWDER, Kind.LIQUID, Kind.GAS)
            if can_move or any(has_its_blocks(cave, rule, at) for _, rule in self.rules):
                self.awake.add(at)
            if cave[at].kind is Kind.LIQUID:
                self.to_level.add(at)


def pick(options, bits):
    return options[bits % 2**32 * len(options) >> 32]


# Reactions


class Reaction(NamedTuple):
    number: int
    rule: object
    at: tuple
    neighbour: tuple  # the same as `at` if the rule has none
    tiebreak: int


def numbered(rules):
    """Each rule with its number, the last first. One that protects a pair does so either way."""
    result = []
    for number, rule in enumerate(rules, 1):
        if rule.neighbour and rule.target == rule.neighbour_target == "_" and not rule.conditions:
            result.append((number, replace(rule, source=rule.neighbour, neighbour=rule.source)))
        result.append((number, rule))
    return result[::-1]


def react(cave, rules, awake):
    """Carry out this tick's reactions and their blasts. Return the cells that had a chance."""
    reactions, had_a_chance = [], set()
    for at in awake:
        own_rules = [(number, rule) for number, rule in rules if cave[at].matches(rule.source)]
        for face, step in enumerate([*FACES, ITSELF]):
            neighbour = plus(at, step)
            for number, rule in own_rules:
                if not applies(cave, rule, at, neighbour):
                    continue
                acts = rule.explode or products(cave, rule, at, neighbour) != {
                    at: cave[at],
                    neighbour: cave[neighbour],
                }
                if acts:
                    had_a_chance.add(at)
                bits = mix(cave.random_bits("reactions", at), 8 * number + face)
                if bits % 2**53 < rule.chance * 2**53:
                    if acts:
                        reactions.append(Reaction(number, rule, at, neighbour, bits % 2**32))
                    break  # This rule beats the earlier ones, even if it changes nothing.
    carry_out(cave, rules, sorted(reactions, key=lambda each: (-each.number, each.tiebreak)))
    return had_a_chance


def carry_out(cave, rules, reactions):
    """A cell reacts at most once. The blasts come after all the reactions."""
    reacted, done = set(), []
    for reaction in reactions:
        if not reacted & {reaction.at, reaction.neighbour}:
            reacted |= {reaction.at, reaction.neighbour}
            done.append(reaction)
            for at, block in products(cave, reaction.rule, reaction.at, reaction.neighbour).items():
                cave[at] = block
    for reaction in done:
        blast(cave, rules, reaction.at, reaction.rule.explode)


def has_its_blocks(cave, rule, at):
    """Whether a cell is a rule's first block, and touches its second if it has one."""
    if not cave[at].matches(rule.source):
        return False
    return not rule.neighbour or any(cave[plus(at, f)].matches(rule.neighbour) for f in FACES)


def applies(cave, rule, at, neighbour):
    if neighbour == at:
        fits = not rule.neighbour
    else:
        fits = rule.neighbour and cave[neighbour].matches(rule.neighbour)
    return fits and all(is_met(cave, condition, at) for condition in rule.conditions)


def is_met(cave, condition, at):
    if isinstance(condition, Beside):
        beside = cave[plus(at, NAMED_SIDES[condition.side])]
        return beside.matches(condition.subject) != condition.negated
    count = sum(cave[plus(at, face)].matches(condition.subject) for face in FACES)
    return (condition.low <= count <= condition.high) != condition.negated


def products(cave, rule, at, neighbour):
    """What a rule turns its cells into. A liquid that turns into another keeps its amount."""

    def turned(old, name):
        new = old if name == "_" else block_of(cave.registry, name)
        return new._replace(amount=old.amount) if old.amount and new.amount else new

    return {
        neighbour: turned(cave[neighbour], rule.neighbour_target),
        at: turned(cave[at], rule.target),
    }


def blast(cave, rules, centre, radius):
    """Break what is in a ball, and leave fire beside the explosives in it."""
    fire = block_of(cave.registry, "fire")
    fuses = [r for _, r in rules if r.explode and r.neighbour and fire.matches(r.neighbour)]

    def is_explosive(at):
        return any(cave[at].matches(rule.source) for rule in fuses)

    for y, x, z in product(range(-radius, radius + 1), repeat=3):
        at = plus(centre, (x, y, z))
        if at not in cave.blocks or not 0 < math.hypot(x, y, z) <= radius:
            continue
        breaks = cave[at].kind in (Kind.AIR, Kind.PLANT, Kind.SOLID, Kind.POWDER)
        if is_explosive(at):
            cave.changed.add(at)  # It lies still for this tick, and is awake in the next.
        elif breaks and not any(cave[on].matches("#blastproof") for on in line(centre, (x, y, z))):
            lights = any(is_explosive(plus(at, face)) for face in FACES)
            cave[at] = fire if lights else cave.air


def line(start, offset):
    """The cells on the straight line from a cell to one at an offset, that one included."""
    steps = sum(map(abs, offset))
    return [
        plus(start, [round(along * (step / steps)) for along in offset])
        for step in range(1, steps + 1)
    ]


# Motion. A grain or a gas that has changed in this tick does not move again.


def move_powders(cave, awake):
    def is_open(at):
        return cave[at].kind not in (Kind.SOLID, Kind.POWDER)

    for at in awake:
        if cave[at].kind is not Kind.POWDER or at in cave.changed:
            continue
        below = plus(at, DOWN)
        slopes = [plus(below, s) for s in SIDES if is_open(plus(at, s)) and is_open(plus(below, s))]
        if options := [below] if is_open(below) else slopes:
            to = pick(options, cave.random_bits("powders", at))
            is_lifted = cave[to].kind in (Kind.LIQUID, Kind.GAS)  # Plants and fire are crushed.
            cave[to], cave[at] = cave[at], cave[to] if is_lifted else cave.air


def move_liquids(cave, awake):
    in_midair = set()  # the cells that liquid has fallen into, and will fall out of again

    def has_landed(at):
        return not cave.would_fall_from(at, cave[at]) and plus(at, DOWN) not in in_midair

    for at in awake:
        liquid, below = cave[at], plus(at, DOWN)
        if liquid.amount and cave.would_fall_from(at, liquid):
            if amount := min(liquid.amount, cave.room(below, liquid)):
                transfer(cave, at, below, amount)
            else:
                cave.swap(at, below)
            if not has_landed(below):
                in_midair.add(below)

    # A cell that has landed sends each lower side a fifth of the difference, all at one moment.
    flows = [
        (at, to, (cave[at].amount - (FULL - cave.room(to, cave[at]))) // 5)
        for at in awake
        if cave[at].amount and has_landed(at)
        for to in (plus(at, side) for side in SIDES)
    ]
    for at, to, amount in flows:
        if amount > 0 and cave.room(to, cave[at]):  # Of two liquids, the first gets the cell.
            transfer(cave, at, to, amount)


def transfer(cave, at, to, amount):
    liquid = cave[at]
    cave.pour(to, liquid, amount)
    cave.pour(at, liquid, -amount)


def move_gases(cave, awake, may_react):
    """In eight ticks a gas rises in three and wanders in two. Return those that only waited."""

    def is_air(at):
        return cave[at].kind is Kind.AIR

    waiting = set()
    for at in reversed(awake):
        if cave[at].kind is not Kind.GAS or at in cave.changed:
            continue
        above, bits = plus(at, UP), cave.random_bits("gases", at)
        is_heavier = cave[above].kind is Kind.GAS and cave[above].density > cave[at].density
        can_rise = is_air(above) or is_heavier
        sides = [plus(at, side) for side in SIDES if is_air(plus(at, side))]
        if not (can_rise or at in may_react or cave[plus(at, DOWN)].kind is Kind.GAS):
            sides = [side for side in sides if is_air(plus(side, UP))]  # so that it comes to rest
        roll = (bits >> 32) % 8
        if can_rise and roll in (0, 1, 2):
            cave.swap(at, above)
        elif sides and roll in (3, 4):
            cave.swap(at, pick(sides, bits))
        elif can_rise or sides:
            waiting.add(at)
    return waiting
