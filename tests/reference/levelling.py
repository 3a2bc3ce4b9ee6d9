"""The levelling of finite liquid as slow, obvious code: it lists every unit, and sorts them.

A height is counted in units of liquid, as y * 64 + amount. A column is known by its top cell.
"""

from collections import Counter
from fractions import Fraction

from tests.reference.cave import DOWN, FULL, SIDES, UP, plus

MOST_PER_CELL = 16  # units that one cell may lose or gain in a pass
MOST_PER_FACE = 96  # units that may cross one face in a pass
NUDGE = Fraction(1, 4096)  # a height too small to do more than break a tie


def level(cave, changed):
    """Find the bodies that some changed cells are in, and then level each."""
    bodies = []
    for at in cave.bottom_up(changed, "levelling"):
        column = cave[at].amount and column_at(cave, at, cave[at])
        if column and not any(body.kinds.get(column[0]) == "column" for body in bodies):
            bodies.append(Body(cave, column))
    for body in bodies:
        bits = cave.random_bits("levelling", body.start)
        sink_below_lighter(cave, body, bits)
        move_liquid_down(cave, body, bits)


def column_at(cave, at, liquid):
    """The stack of a liquid that a cell is in, from the top down; None if it is still falling."""
    cells = [at]
    while cave[cells[0]].amount == FULL and cave.amount(plus(cells[0], UP), liquid):
        cells.insert(0, plus(cells[0], UP))
    while cave.amount(plus(cells[-1], DOWN), liquid) == FULL:
        cells.append(plus(cells[-1], DOWN))
    return None if cave.would_fall_from(cells[-1], liquid) else cells


class Body:
    """The columns of one liquid that touch each other, and the cells next to them."""

    def __init__(self, cave, first_column):
        self.start = first_column[0]
        self.liquid = cave[self.start]
        self.kinds = {self.start: "column"}  # in the order of a breadth-first search
        self.faces = {}  # for each column, how many faces it shares with each of those
        columns = [first_column]
        for column in columns:
            top = column[0]
            touching = [plus(at, side) for side in SIDES for at in column]
            if cave[top].amount == FULL and cave.room(plus(top, UP), self.liquid):
                touching.append(plus(top, UP))
            self.faces[top] = Counter()
            for at in touching:
                other = cave.amount(at, self.liquid) and column_at(cave, at, self.liquid)
                if other and other[0] not in self.kinds:
                    columns.append(other)
                at, kind = (other[0], "column") if other else (at, self.kind_of(cave, at))
                if kind:
                    self.kinds[at] = kind
                    self.faces[top][at] += 1

    def kind_of(self, cave, at):
        """What a cell that is in no column is to this liquid; None for a wall."""
        if cave.room(at, self.liquid):
            falls = cave[at].amount or cave.would_fall_from(at, self.liquid)
            return "drain" if falls else "gap"
        return "lighter" if cave.holds_lighter_liquid(at, self.liquid) else None

    def cells(self, *kinds):
        return [at for at, kind in self.kinds.items() if kind in kinds]

    def rings(self, columns):
        """Some columns, then the columns that touch those, and so on outwards."""
        ring, seen = set(columns), set()
        while ring:
            yield ring
            seen |= ring
            ring = {at for top in ring for at in self.faces[top] if at in self.faces} - seen


def sink_below_lighter(cave, body, bits):
    """The highest tops of columns swap places with the lowest cells of a lighter liquid."""
    tops = {at: [at[1]] for at in body.cells("column")}
    lighter = {at: [at[1]] for at in body.cells("lighter")}
    sinking, rising = settle(tops, lighter, bits)
    for top, at in zip(filter(sinking.get, tops), filter(rising.get, lighter)):
        if cave.amount(top, body.liquid) and not cave.amount(at, body.liquid):
            cave.swap(top, at)


def move_liquid_down(cave, body, bits):
    units, places = movable_units(cave, body), empty_places(cave, body)
    lost, gained = settle(units, places, bits)
    if lost.total() > MOST_PER_FACE:
        lost, gained = settle(throttled(body, units, places, lost, gained, bits), places, bits)
    for at in body.kinds:
        if gained[at] != lost[at]:
            cave.pour(at, body.liquid, gained[at] - lost[at])


def movable_units(cave, body):
    """The heights of each column's top units. Distance from a drain counts as a little higher."""
    drains = set(body.cells("drain"))
    rings = body.rings(top for top, touching in body.faces.items() if drains & touching.keys())
    distances = {top: distance for distance, ring in enumerate(rings) for top in ring}
    units = {}
    for top in body.cells("column"):
        floor = top[1] * FULL + distances.get(top, 0) * NUDGE
        units[top] = [floor + n for n in range(cave.amount(top, body.liquid), 0, -1)][
            :MOST_PER_CELL
        ]
    return units


def empty_places(cave, body):
    """The heights of each cell's lowest empty places. A drain's all count as on its floor."""
    places = {}
    for at in body.cells("column", "gap", "drain"):
        floor, room = at[1] * FULL, cave.room(at, body.liquid)
        heights = [floor + n for n in range(FULL - room + 1, FULL + 1)]
        places[at] = ([floor] * room if body.kinds[at] == "drain" else heights)[:MOST_PER_CELL]
    return places


def throttled(body, units, places, lost, gained, bits):
    """The units that may still move, once the high columns are held to what can get away."""
    highest = max(height for heights in units.values() for height in heights)
    lowest = min(height for heights in places.values() for height in heights)
    halfway = Fraction(highest + lowest + 1, 2)
    high = [top for top, heights in units.items() if heights and heights[0] >= halfway]
    most = max(min(capacities(body, high, gained)), MOST_PER_FACE)
    if sum(lost[top] for top in high) <= most:
        return units
    allowed, _ = settle(units, {"bottleneck": [lowest] * most}, bits)
    return units | {top: units[top][: allowed[top]] for top in high}


def capacities(body, high, gained):
    """For each ring around the high columns: what is gained within it, plus what can cross it."""
    within = set()
    for ring in body.rings(high):
        touching = sum((body.faces[top] for top in ring), Counter())
        within |= ring | (touching.keys() - body.faces.keys())
        faces = sum(count for at, count in touching.items() if at not in within)
        yield sum(gained[at] for at in within) + faces * MOST_PER_FACE


def settle(units, places, bits):
    """Move the highest unit to the lowest place, for as long as that is a whole step down.

    Both are dicts of lists of heights. Return how many each key loses, and how many each gains.
    """
    highest_first = [(-height, at) for at, heights in units.items() for height in heights]
    lowest_first = [(height, at) for at, heights in places.items() for height in heights]
    pairs = zip(*(sorted(rank for rank, _ in each) for each in (highest_first, lowest_first)))
    count = sum(-minus_unit >= place + 1 for minus_unit, place in pairs)
    return first(count, highest_first, bits), first(count, lowest_first, bits >> 30)


def first(count, ranked, bits):
    """Count by key the first few (rank, key) pairs. Of those tied for last, pick evenly."""
    if not count:
        return Counter()
    last = sorted(rank for rank, _ in ranked)[count - 1]
    chosen = [at for rank, at in ranked if rank < last]
    tied = [at for rank, at in ranked if rank == last]
    spare, start = count - len(chosen), bits % len(tied)
    for index, at in enumerate(tied):
        if (start + (index + 1) * spare) // len(tied) > (start + index * spare) // len(tied):
            chosen.append(at)
    return Counter(chosen)
