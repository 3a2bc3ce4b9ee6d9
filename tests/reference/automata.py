"""Slow, obvious twins of the automata kernels. Each gives the generation after `cells`."""

import itertools
import math

import numpy as np

from game.automata.kernels.custom import CERTAIN
from game.automata.kernels.grids import CHANCE, SAND, WALK
from game.automata.kernels.walk_styles import STYLES, heading
from game.automata.transition_notation import Beside
from worldgen.dice import dice, mix, roll

BLOCK = list(itertools.product((-1, 0, 1), repeat=2))  # (down, right), in reading order
AROUND = [offset for offset in BLOCK if offset != (0, 0)]
SIDES = {"above": (-1, 0), "below": (1, 0), "left": (0, -1), "right": (0, 1)}

# The dice are meant to overflow, which numpy remarks on outside a kernel.
quietly = np.errstate(over="ignore")


def beside(cells, down, right, edges, outside=0):
    """For each cell, the cell so far from it."""
    reach, (height, width) = max(abs(down), abs(right)), cells.shape
    if edges == "wrap":
        return np.roll(cells, (-down, -right), (0, 1))
    framed = np.pad(cells, reach, constant_values=outside)
    return framed[reach + down :, reach + right :][:height, :width]


def aged(cells, lives, states):
    """The dead and the living follow the rule's outcome, and the dying grow older."""
    older = np.where(cells == 0, 0, (cells.astype(int) + 1) % states)
    return np.where(lives & (cells <= 1), 1, older)


def life(cells, rule, edges):
    arrangement = 0
    for down, right in BLOCK:
        arrangement = 2 * arrangement + (beside(cells, down, right, edges) == 1)
    return aged(cells, np.frombuffer(rule.table, bool)[arrangement], rule.state_count)


def larger(cells, rule, edges):
    count = np.zeros(cells.shape, int)
    for down, right in itertools.product(range(-rule.reach, rule.reach + 1), repeat=2):
        is_near = not rule.diamond or abs(down) + abs(right) <= rule.reach
        if is_near and (down or right or rule.counts_itself):
            count += beside(cells, down, right, edges) == 1
    born, survives = (
        np.isin(count, [n for low, high in spans for n in range(low, high + 1)])
        for spans in (rule.birth, rule.survival)
    )
    return aged(cells, np.where(cells == 1, survives, born), rule.state_count)


def elementary(row, number, edges):
    left, right = (beside(row[None], 0, side, edges)[0] for side in (-1, 1))
    return np.array([number >> int(4 * a + 2 * b + c) & 1 for a, b, c in zip(left, row, right)])


def cell_roll(key, place):
    bits = (place + key) * 0x9E3779B1 % 2**32
    bits = (bits ^ bits >> 16 ^ key >> 32) * 0x85EBCA6B % 2**32
    return (bits ^ bits >> 13) * 0xC2B2AE35 % 2**32


@quietly
def custom(cells, rule, edges, seed, generation):
    around = {offset: beside(cells, *offset, edges) for offset in AROUND}

    def holds(condition, y, x):
        state = rule.state_number(condition.subject)
        if isinstance(condition, Beside):
            return (around[SIDES[condition.side]][y, x] == state) != condition.negated
        return condition.holds(sum(near[y, x] == state for near in around.values()))

    def following(y, x):
        for index, transition in enumerate(rule.transitions):
            if rule.state_number(transition.source) != cells[y, x]:
                continue
            chance = dict(rule.chances).get(transition.chance, transition.chance)
            key = mix(dice(seed, CHANCE, generation), index)
            comes_up = cell_roll(int(key), y * (cells.shape[1] + 2) + x) < round(chance * CERTAIN)
            if comes_up and all(holds(each, y, x) for each in transition.conditions):
                return rule.state_number(transition.target)
        return cells[y, x]

    return np.reshape([following(y, x) for y, x in np.ndindex(cells.shape)], cells.shape)


def gray_scott(u, v, feed, kill, edges):
    def laplacian(amounts, outside):
        up, down, left, right = (beside(amounts, *at, edges, outside) for at in SIDES.values())
        return (up + down) + (left + right) - 4 * amounts

    def bounded(amounts):
        return np.where(amounts > 1e-10, np.minimum(amounts, 1), 0)

    return (
        bounded(u + (0.16 * laplacian(u, 1) - u * v * v + feed * (1 - u))),
        bounded(v + (0.08 * laplacian(v, 0) + u * v * v - (feed + kill) * v)),
    )


def ants(cells, movers, turns, edges):
    cells, (height, width), moved = cells.copy(), cells.shape, []
    for x, y, facing in movers:
        facing = (facing + {"R": 1, "L": -1, "N": 0, "U": 2}[turns[cells[y, x]]]) % 4
        cells[y, x] = (cells[y, x] + 1) % len(turns)
        right, down = [(0, -1), (1, 0), (0, 1), (-1, 0)][facing]
        if edges == "wrap" or (0 <= x + right < width and 0 <= y + down < height):
            x, y = (x + right) % width, (y + down) % height
        moved.append([x, y, facing])
    return cells, moved


@quietly
def sand(cells, edges, seed, generation):
    empty, wall, block, water = range(4)
    cells, (height, width), moved, gaps = cells.copy(), cells.shape, set(), set()

    def at(y, x):
        is_inside = edges == "wrap" or (y < height and 0 <= x < width)
        return cells[y % height, x % width] if is_inside else wall

    def is_open(y, x):
        return at(y, x) == empty and (y % height, x % width) not in gaps

    def swap(here, y, x):
        there = y % height, x % width
        cells[here], cells[there] = cells[there], cells[here]
        moved.update(place for place in (here, there) if cells[place] != empty)

    for y in reversed(range(height)):
        for x in range(width):
            gives_way = {block: (empty, water), water: (empty,)}.get(cells[y, x], ())
            if (y, x) not in moved and at(y + 1, x) in gives_way:
                swap((y, x), y + 1, x)
        row_dice = roll(dice(seed, SAND, generation), 0, y, 0)
        for x in range(width)[:: -1 if row_dice & 1 else 1]:
            if cells[y, x] == water and (y, x) not in moved:
                sides = (x + 1, x - 1) if mix(row_dice, x) & 1 else (x - 1, x + 1)
                ways = [(y + 1, side) for side in sides if at(y, side) != wall]
                ways += [(y, side) for side in sides]
                if open_ways := [way for way in ways if is_open(*way)]:
                    swap((y, x), *open_ways[0])
                    gaps.add((y, x))
    return cells


@quietly
def walkers(cells, movers, rule, edges, seed, generation):
    cells, moved = cells - ((cells > 0) & (generation % 64 == 63)), []
    for index, (*place, right, down) in enumerate(movers):
        facing = [right, down]
        if rule.style == "jitter" or generation % rule.hold == 0:
            bits = roll(dice(seed, WALK, generation), index, 0, 0)
            facing = list(heading(STYLES.index(rule.style), bits))
        step = [along * rule.speed + drift for along, drift in zip(facing, rule.drift)]
        strides = max(1, math.ceil(max(map(abs, step))))
        stride = [along / strides for along in step]
        for _ in range(strides):
            for axis, side in enumerate(cells.shape[::-1]):
                place[axis] += stride[axis]
                if edges == "wrap":
                    place[axis] %= side
                elif not 0 <= place[axis] < side:
                    place[axis] = -place[axis] if place[axis] < 0 else 2 * side - place[axis]
                    facing[axis] *= -1 if facing[axis] * stride[axis] > 0 else 1
                    stride[axis] *= -1
                place[axis] = min(place[axis], side - 1e-9)
            cells[int(place[1]), int(place[0])] = 15
        moved.append([*place, *facing])
    return cells, moved
