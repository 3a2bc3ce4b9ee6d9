"""Minecraft's order of writes, updates and scheduled ticks the slow, obvious way, by recursion."""

from collections import deque
from itertools import count

from game.sim.behaviours.contract import Hook

AIR = 0
STEPS = (-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)
UPDATE_ORDER, SHAPE_ORDER = (0, 1, 2, 3, 4, 5), (0, 1, 4, 5, 2, 3)


class SlowMachine:
    """A world of air and solid blocks with no properties. It is also its handlers' `world`."""

    def __init__(self, behaviours):
        self.behaviours = behaviours  # by block id
        self.cells = {}
        self.time, self.calls, self.drops = 0, 0, 0
        self.ticks = {}  # (position, behaviour): (due, priority, order)
        self.order = count()
        self.waiting = None  # while an update is being handled, the requests that it makes
        self.running = []  # the behaviours whose handlers are under way

    def get(self, at):
        return self.cells.get(at, AIR)

    def beside(self, at, side):
        return tuple(along + step for along, step in zip(at, STEPS[side]))

    def is_scheduled(self, at):
        return (at, self.running[-1]) in self.ticks

    def schedule(self, at, delay, priority=0):
        self.ticks.setdefault(
            (at, self.running[-1]), (self.time + delay, priority, next(self.order))
        )

    def set(self, at, block, flags=3):
        old = self.get(at)
        if old == block:
            return
        self.cells[at] = block
        if flags & (1 | 64):
            self.call(Hook.REMOVE, at, old)
        if not flags & 512 and self.get(at) == block:
            self.call(Hook.PLACE, at, block)
        if self.get(at) != block:
            return
        for side in UPDATE_ORDER if flags & 1 else ():
            self.update(self.beside(at, side), side ^ 1)
        for side in () if flags & 16 else SHAPE_ORDER:
            self.request(self.reshape, self.beside(at, side), side ^ 1, flags & ~1)

    def break_block(self, at):
        self.drops += self.get(at) != AIR
        self.set(at, AIR)

    def update(self, at, side):
        self.request(lambda: self.call(Hook.UPDATE, at, self.get(at), side))

    def reshape(self, at, side, flags):
        block = self.get(at)
        wanted = self.call(Hook.SHAPE_UPDATE, at, block, side)
        if wanted == AIR != block:
            self.break_block(at)
        elif wanted not in (None, block):
            self.set(at, wanted, flags)

    def request(self, *update):
        if self.waiting is not None:
            self.waiting.append(update)
            return
        pending = deque([update])
        while pending:
            handle, *arguments = pending.popleft()
            self.waiting = []
            handle(*arguments)
            pending.extendleft(reversed(self.waiting))
            self.waiting = None

    def call(self, hook, at, block, *side):
        behaviour = self.behaviours.get(block)
        if not behaviour or hook not in behaviour.handlers:
            return None
        self.calls += 1
        self.running.append(behaviour)
        result = behaviour.handlers[hook](self, at, block, *side)
        self.running.pop()
        return result

    def tick(self):
        self.time += 1
        due = sorted(
            (key for key in self.ticks if self.ticks[key][0] <= self.time), key=self.ticks.get
        )
        for key in due:
            del self.ticks[key]
        for at, behaviour in due:
            if self.behaviours.get(self.get(at)) is behaviour:
                self.call(Hook.TICK, at, self.get(at))
