"""The world that the twins of the materials work on: a sealed box, as a dict of blocks."""

from functools import cache
from typing import NamedTuple

from game.sim.blocks import Kind
from tests.reference.dice import mix

WEST, EAST = (-1, 0, 0), (1, 0, 0)
DOWN, UP = (0, -1, 0), (0, 1, 0)
NORTH, SOUTH = (0, 0, -1), (0, 0, 1)
FACES = [WEST, EAST, DOWN, UP, NORTH, SOUTH]
SIDES = [NORTH, SOUTH, WEST, EAST]
FULL = 64

# Each step of a tick has random numbers of its own.
PURPOSES = {"order": 500, "reactions": 501, "powders": 502, "gases": 503, "levelling": 504}


class Block(NamedTuple):
    name: str
    kind: Kind
    tags: frozenset
    density: int
    amount: int  # of a finite liquid, or else 0

    def matches(self, pattern):
        return pattern == self.name or (pattern[0] == "#" and pattern[1:] in self.tags)


@cache
def block_of(registry, state):
    """The block that a state's text names. Of its properties, only an amount matters here."""
    own = registry.type_of(state)
    amount = int(registry.state(state).partition("amount=")[2][:-1] or 0)
    return Block(own.name, own.kind, frozenset(own.tags), own.density, amount)


def plus(at, step):
    return at[0] + step[0], at[1] + step[1], at[2] + step[2]


class Cave:
    """Blocks by position. Everything else is bedrock."""

    def __init__(self, registry, states, seed):
        self.registry, self.seed, self.time = registry, seed, 0
        self.blocks = {at: block_of(registry, state) for at, state in states.items()}
        self.air, self.wall = block_of(registry, "air"), block_of(registry, "bedrock")
        self.changed = set()  # in this tick

    def __getitem__(self, at):
        return self.blocks.get(at, self.wall)

    def __setitem__(self, at, block):
        if self.blocks[at] != block:
            self.blocks[at] = block
            self.changed.add(at)

    def swap(self, at, other):
        self[at], self[other] = self[other], self[at]

    def amount(self, at, liquid):
        """How much of a liquid a cell holds."""
        return self[at].amount if self[at].name == liquid.name else 0

    def room(self, at, liquid):
        """How much more of a liquid fits into a cell. It washes plants away."""
        fits = self[at].name == liquid.name or self[at].kind in (Kind.AIR, Kind.PLANT)
        return FULL - self[at].amount if fits else 0

    def pour(self, at, liquid, amount):
        total = self[at].amount + amount
        self[at] = liquid._replace(amount=total) if total else self.air

    def holds_lighter_liquid(self, at, liquid):
        return self[at].kind is Kind.LIQUID and self[at].density < liquid.density

    def would_fall_from(self, at, liquid):
        """Whether a liquid in this cell would fall into the cell below, or sink through it."""
        below = plus(at, DOWN)
        sinks = self.holds_lighter_liquid(below, liquid) or self[below].kind in (
            Kind.GAS,
            Kind.FIRE,
        )
        return sinks or self.room(below, liquid) > 0

    def dice(self, purpose):
        return mix(0, self.seed, PURPOSES[purpose], self.time)

    def random_bits(self, purpose, at):
        """62 bits, from the seed, the purpose, the tick and the position."""
        (chunk_x, x), (chunk_y, y), (chunk_z, z) = (divmod(along, 32) for along in at)
        position = (chunk_x << 40) + (chunk_z << 19) + (chunk_y << 15) + (y << 10) + (x << 5) + z
        return mix(self.dice(purpose), position) >> 2

    def bottom_up(self, cells, purpose):
        """Cells by layer, then by chunk, then by x and z, each of which runs a random way."""
        bits = self.dice(purpose)

        def order(at):
            x, z = ~at[0] if bits & 1 else at[0], ~at[2] if bits & 2 else at[2]
            return at[1], x // 32, z // 32, x, z

        return sorted(cells, key=order)
