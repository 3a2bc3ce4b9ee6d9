"""The slow, obvious twin of the material kernels: one tick, levelling aside, on a dict of cells.

A block is its state's text. The world is a closed box, so what is not in the dict is a wall.
"""

import math
from itertools import product

from game.automata.transitions import Beside
from game.sim.blocks import BlockState, Kind
from game.sim.materials.tick import GASES, POWDERS, REACTIONS, SWEEP

WEST, EAST, DOWN, UP, NORTH, SOUTH = FACES = [
    (-1, 0, 0),
    (1, 0, 0),
    (0, -1, 0),
    (0, 1, 0),
    (0, 0, -1),
    (0, 0, 1),
]
SIDES = [NORTH, SOUTH, WEST, EAST]
NAMED = {"above": UP, "below": DOWN, "north": NORTH, "south": SOUTH, "west": WEST, "east": EAST}
AROUND = [step for step in product((-1, 0, 1), repeat=3) if not (step[0] and step[2])]
WALL = "bedrock"


def mix(state, value):
    bits = ((state ^ value) + 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def plus(position, *steps):
    return tuple(map(sum, zip(position, *steps)))


def one_of(options, bits):
    return options[bits % 2**32 * len(options) >> 32]


class SlowMaterials:
    def __init__(self, blocks, rules, seed, cells):
        self.blocks, self.rules, self.seed, self.cells = blocks, rules, seed, cells

    def tick(self, time, awake):
        """Visit some cells. Afterwards `disturbed` and `hopeful` tell which to visit next."""
        self.time, self.disturbed, self.hopeful, self.falling = time, set(), set(), set()
        order = sorted(awake, key=self.sweep_order)
        self.react(order)
        for at in order:
            if self.kind(at) is Kind.POWDER and at not in self.disturbed:
                self.move_grain(at)
        for at in order:
            if self.amount(at):
                self.fall(at)
        gifts = [gift for at in order for gift in self.gifts(at)]
        for at, to, gift in gifts:
            if self.room(to, liquid := self.name(at)):
                self.pour(to, liquid, gift)
                self.pour(at, liquid, -gift)
        for at in reversed(order):
            if self.kind(at) is Kind.GAS and at not in self.disturbed:
                self.drift(at)

    def awake(self):
        near = {plus(at, step) for at in self.disturbed for step in AROUND} & self.cells.keys()
        loose = (Kind.POWDER, Kind.LIQUID, Kind.GAS)
        return self.hopeful | {at for at in near if self.kind(at) in loose or self.has_partner(at)}

    def sweep_order(self, at):
        bits, (x, y, z) = self.dice(SWEEP), at
        x, z = ~x if bits & 1 else x, ~z if bits & 2 else z
        return y, x // 32, z // 32, x, z

    # Reactions

    def react(self, order):
        proposals = [
            (*proposal, index, at, face)
            for index, at in enumerate(order)
            for face in range(7)
            if (proposal := self.propose(at, face))
        ]
        spent, blasts = set(), []
        for minus_number, _, _, at, face in sorted(proposals):
            rule, other = self.rules[-minus_number - 1], plus(at, *FACES[face : face + 1])
            if not spent & {at, other}:
                spent |= {at, other}
                self.write(other, self.outcome(other, rule.neighbour_target))
                self.write(at, self.outcome(at, rule.target))
                blasts += [(at, rule.explode)] * bool(rule.explode)
        for centre, radius in blasts:
            for dy, dx, dz in product(range(-radius, radius + 1), repeat=3):
                if 0 < math.hypot(dx, dy, dz) <= radius:
                    self.hit(centre, (dx, dy, dz))

    def propose(self, at, face):
        """The last rule for a cell and one neighbour (none for face 6) whose chance comes up."""
        other = plus(at, *FACES[face : face + 1])
        for number, rule in reversed(list(enumerate(self.rules, 1))):
            fits = self.fits(other, rule.neighbour) and face < 6 if rule.neighbour else face == 6
            if (
                fits
                and self.fits(at, rule.source)
                and all(self.is_met(at, c) for c in rule.conditions)
            ):
                self.hopeful.add(at)
                bits = mix(self.luck(REACTIONS, at), number << 3 | face)
                if bits % 2**53 < rule.chance * 2**53:
                    return -number, bits % 2**32
        return None

    def is_met(self, at, condition):
        if isinstance(condition, Beside):
            other = plus(at, NAMED[condition.side])
            return self.fits(other, condition.subject) != condition.negated
        return condition.holds(sum(self.fits(plus(at, f), condition.subject) for f in FACES))

    def has_partner(self, at):
        return any(
            self.fits(at, rule.source)
            and any(self.fits(plus(at, f), rule.neighbour or self.name(plus(at, f))) for f in FACES)
            for rule in self.rules
        )

    def outcome(self, at, name):
        if name == "_":
            return self.cells[at]
        keeps_amount = self.amount(at) and self.blocks.type_of(name).kind is Kind.LIQUID
        return f"{name}[amount={self.amount(at)}]" if keeps_amount else self.blocks.state(name)

    def hit(self, centre, way):
        at, steps = plus(centre, way), sum(map(abs, way))
        line = [plus(centre, [round(w * (n / steps)) for w in way]) for n in range(1, steps + 1)]
        if self.is_explosive(at):
            self.disturbed.add(at)
        elif self.kind(at) in (Kind.AIR, Kind.PLANT, Kind.SOLID, Kind.POWDER):
            is_sheltered = any(self.fits(on, "#blastproof") for on in line)
            if at in self.cells and not is_sheltered:
                lights = any(self.is_explosive(plus(at, face)) for face in FACES)
                self.write(at, "fire" if lights else "air")

    def is_explosive(self, at):
        fire = self.blocks.ids["fire"]
        fuses = [rule for rule in self.rules if rule.explode and rule.neighbour]
        return any(
            self.fits(at, rule.source) and self.blocks.matching(rule.neighbour)[fire]
            for rule in fuses
        )

    # Motion

    def move_grain(self, at):
        def is_soft(*steps):
            return self.kind(plus(at, *steps)) not in (Kind.SOLID, Kind.POWDER)

        slopes = [plus(at, side, DOWN) for side in SIDES if is_soft(side) and is_soft(side, DOWN)]
        if is_soft(DOWN) or slopes:
            to = plus(at, DOWN) if is_soft(DOWN) else one_of(slopes, self.luck(POWDERS, at))
            if self.kind(to) not in (Kind.LIQUID, Kind.GAS):
                self.cells[to] = "air"
            self.swap(at, to)

    def fall(self, at):
        liquid, below = self.name(at), plus(at, DOWN)
        if not self.gives_way(below, liquid):
            return
        if fallen := min(self.amount(at), self.room(below, liquid)):
            self.pour(below, liquid, fallen)
            self.pour(at, liquid, -fallen)
        else:
            self.swap(at, below)
        if self.is_aloft(below):
            self.falling.add(below)

    def is_aloft(self, at):
        return self.gives_way(plus(at, DOWN), self.name(at)) or plus(at, DOWN) in self.falling

    def gifts(self, at):
        for side in SIDES if self.amount(at) and not self.is_aloft(at) else ():
            there = 64 - self.room(plus(at, side), self.name(at))
            if (gift := (self.amount(at) - there) // 5) > 0:
                yield at, plus(at, side), gift

    def drift(self, at):
        def is_air(*steps):
            return self.kind(plus(at, *steps)) is Kind.AIR

        above, bits = plus(at, UP), self.luck(GASES, at)
        is_heavier = self.kind(above) is Kind.GAS and self.density(above) > self.density(at)
        can_rise, whim = is_air(UP) or is_heavier, (bits >> 32) % 8
        is_restless = can_rise or at in self.hopeful or self.kind(plus(at, DOWN)) is Kind.GAS
        sides = [side for side in SIDES if is_air(side) and (is_restless or is_air(side, UP))]
        if can_rise and whim < 3:
            self.swap(at, above)
        elif sides and whim in (3, 4):
            self.swap(at, plus(at, one_of(sides, bits)))
        elif can_rise or sides:
            self.hopeful.add(at)

    def gives_way(self, at, liquid):
        is_lighter = self.amount(at) and self.density(at) < self.blocks.type_of(liquid).density
        return self.room(at, liquid) or is_lighter or self.kind(at) in (Kind.GAS, Kind.FIRE)

    def room(self, at, liquid):
        takes = self.name(at) == liquid or self.kind(at) in (Kind.AIR, Kind.PLANT)
        return 64 - self.amount(at) if takes else 0

    def pour(self, at, liquid, amount):
        total = self.amount(at) + amount
        self.write(at, f"{liquid}[amount={total}]" if total else "air")

    def swap(self, at, other):
        moving = self.cells[at]
        self.write(at, self.cells[other])
        self.write(other, moving)

    # Cells

    def write(self, at, block):
        if self.cells[at] != block:
            self.cells[at] = block
            self.disturbed.add(at)

    def state(self, at):
        return BlockState(self.cells.get(at, WALL))

    def name(self, at):
        return self.state(at).name

    def kind(self, at):
        return self.blocks.type_of(self.state(at)).kind

    def density(self, at):
        return self.blocks.type_of(self.state(at)).density

    def amount(self, at):
        return int(self.state(at).partition("amount=")[2][:-1] or 0)

    def fits(self, at, pattern):
        block = self.blocks.type_of(self.state(at))
        return pattern == block.name or (pattern[0] == "#" and pattern[1:] in block.tags)

    def dice(self, purpose):
        return mix(mix(mix(0, self.seed), purpose), self.time)

    def luck(self, purpose, at):
        (cx, x), (cy, y), (cz, z) = (divmod(along, 32) for along in at)
        place = (cx << 40) + (cz << 19) + (cy << 15) + (y << 10) + (x << 5) + z
        return mix(self.dice(purpose), place % 2**64) >> 2


def slow_trade(gives, takes):
    """The most units that can come down, given every unit's height and every place's."""
    return sum(high > low for high, low in zip(sorted(gives, reverse=True), sorted(takes)))
