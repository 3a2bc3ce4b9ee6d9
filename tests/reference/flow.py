"""Water, lava, plants, sponges and displaced gas the slow, obvious way, on a dict of cells."""

from collections import deque
from itertools import count, product

from game import BlockPos, Direction
from game.sim.gamerules import DEFAULTS

DOWN, UP, NORTH, SOUTH, WEST, EAST = Direction
SIDES = NORTH, SOUTH, WEST, EAST
WATER_PLANTS = "kelp", "seagrass"
LAND_PLANTS = ("poppy",)
GASES = "steam", "smoke"
SOLIDS = "stone", "cobblestone", "obsidian", "sponge", "wet_sponge"
BATCH = 65_536


def liquid(block):
    """The liquid that a block holds, if any."""
    if block in WATER_PLANTS:
        return "water"
    return block.split("[")[0] if "[level=" in block else None


def level(block):
    return 0 if block in WATER_PLANTS else int(block[-2])


def amount(block):
    return 8 if level(block) == 8 else 8 - level(block)


def is_source(block, of=("water", "lava")):
    return liquid(block) is not None and liquid(block) in of and level(block) == 0


def flows(block):
    return liquid(block) is not None and block not in WATER_PLANTS


def is_roomy(block):
    return block in ("air", *LAND_PLANTS, *GASES) or flows(block)


def kind(block):
    return liquid(block), is_source(block)


class SlowWorld:
    def __init__(self, **rules):
        self.rules = DEFAULTS | rules
        self.cells = {}
        self.time = 0
        self.block_queue, self.liquid_queue = {}, {}  # (position, kind): (due, order of scheduling)
        self.order = count()
        self.drops = []
        self.waiting = None  # while an update is being handled, those that it raises
        self.searching = []

    def __getitem__(self, position):
        return self.cells.get(position, "air")

    def put(self, position, block):
        if -64 <= position.y <= 319:
            self.cells[position] = block

    def fill(self, positions, block):
        changed = [position for position in positions if self[position] != block]
        for position in changed:
            self.put(position, block)
        for position in changed:
            self.announce(position)

    # Writes and updates

    def write(self, position, block, shapes_only=False):
        if self[position] != block and -64 <= position.y <= 319:
            self.put(position, block)
            self.announce(position, shapes_only)

    def announce(self, position, shapes_only=False):
        block = self[position]
        self.block_update(position)
        if self[position] != block:
            return
        updates = [
            (self.block_update, position.relative(d)) for d in (WEST, EAST, DOWN, UP, NORTH, SOUTH)
        ]
        shapes = [
            (self.shape_update, position.relative(d), block, d is UP)
            for d in (WEST, EAST, NORTH, SOUTH, DOWN, UP)
        ]
        self.send(shapes if shapes_only else updates + shapes)

    def send(self, updates):
        if self.waiting is not None:
            self.waiting += updates
            return
        pending = deque(updates)
        while pending:
            handler, *arguments = pending.popleft()
            self.waiting = []
            handler(*arguments)
            pending.extendleft(reversed(self.waiting))
            self.waiting = None

    def block_update(self, position):
        block = self[position]
        around = [self[position.relative(direction)] for direction in (*SIDES, UP)]
        if block == "sponge":
            self.absorb(position)
        elif liquid(block) == "lava" and "water" in map(liquid, around):
            self.write(position, "obsidian" if is_source(block) else "cobblestone")
        elif flows(block):
            self.schedule(position)

    def shape_update(self, position, written, from_below):
        block = self[position]
        if liquid(block) and (is_source(block) or is_source(written)):
            self.schedule(position)
        if block == "kelp" and from_below and not self.is_rooted(position):
            self.block_queue.setdefault((position, None), (self.time + 1, next(self.order)))
        if block in ("seagrass", *LAND_PLANTS) and not self.is_rooted(position):
            self.uproot(position)

    def is_rooted(self, position):
        below = self[position.relative(DOWN)]
        return below in SOLIDS or below == self[position] == "kelp"

    def uproot(self, position):
        block = self[position]
        if block != "seagrass":
            self.drops.append(block)
        self.write(position, "water[level=0]" if block in WATER_PLANTS else "air")

    # The queues

    def schedule(self, position):
        due = self.time + self.rules[liquid(self[position]) + "_delay"]
        self.liquid_queue.setdefault((position, kind(self[position])), (due, next(self.order)))

    def take_due(self, queue):
        due = sorted((key for key in queue if queue[key][0] <= self.time), key=queue.get)[:BATCH]
        for key in due:
            del queue[key]
        return due

    def tick(self):
        self.time += 1
        for position, _ in self.take_due(self.block_queue):
            if self[position] == "kelp" and not self.is_rooted(position):
                self.uproot(position)
        for position, scheduled_kind in self.take_due(self.liquid_queue):
            if kind(self[position]) == scheduled_kind:
                self.liquid_tick(position)

    # Flow

    def liquid_tick(self, position):
        block = self[position]
        own = liquid(block)
        if not is_source(block):
            block = self.wanted(position, own)
            self.write(position, block)
            if block == "air":
                return
        below = position.relative(DOWN)
        if own == "lava" and flows(self[below]) and liquid(self[below]) == "water":
            self.write(below, "stone")
        elif self.accepts(below, own):
            self.flow_into(below, self.wanted(below, own))
        else:
            if is_source(block) or not self.is_over_hole(position, own):
                self.spread(position, block)
            return
        if self.side_sources(position, own) >= 3:
            self.spread(position, block)

    def spread(self, position, block):
        own = liquid(block)
        if self.weaker(amount(block), own) <= 0:
            return
        sides = [position.relative(direction) for direction in SIDES]
        scores = {side: self.score(side, own) for side in sides if self.is_open(side, own)}
        best = [side for side in scores if scores[side] == min(scores.values())]
        writes = [(side, self.wanted(side, own)) for side in best if self.accepts(side, own)]
        for side, new in writes:
            self.flow_into(side, new)

    def flow_into(self, position, block):
        if self[position] in LAND_PLANTS and liquid(block) == "water":
            self.drops.append(self[position])
        if self[position] not in GASES:
            self.write(position, block)
        elif block != "air" and (room := self.nearest_air(position)):
            self.put(room, self[position])
            self.write(position, block)
            self.announce(room)

    def nearest_air(self, gas):
        """The first air beside one of the 32 roomy cells that are nearest to a gas."""
        queue = [gas]
        for position in queue:
            around = [position.relative(direction) for direction in (UP, *SIDES, DOWN)]
            for other in (other for other in around if -64 <= other.y <= 319):
                if self[other] == "air":
                    return other
                if is_roomy(self[other]) and other not in queue and len(queue) < 32:
                    queue.append(other)
        return None

    def score(self, side, own):
        """Steps through one side to the nearest cell over a hole."""
        reached = {side}
        for steps in range(1, self.rules[own + "_sight"] + 1):
            if any(self.is_over_hole(cell, own) for cell in reached):
                return steps
            beside = {cell.relative(direction) for cell in reached for direction in SIDES}
            reached |= {cell for cell in beside if self.is_open(cell, own)}
        return float("inf")

    def wanted(self, position, own):
        below = self[position.relative(DOWN)]
        renews = self.rules[own + "_source_conversion"] and self.side_sources(position, own) >= 2
        if renews and (below in SOLIDS or is_source(below, own)):
            return f"{own}[level=0]"
        if liquid(self[position.relative(UP)]) == own:
            return f"{own}[level=8]"
        sides = [self[position.relative(direction)] for direction in SIDES]
        left = self.weaker(max((amount(b) for b in sides if liquid(b) == own), default=0), own)
        return f"{own}[level={8 - left}]" if left > 0 else "air"

    def weaker(self, held, own):
        """What is left of an amount one step on."""
        reach = self.rules[own + "_reach"]
        loss = 7 // reach
        return held - loss if held > 8 - reach * loss else 0

    def side_sources(self, position, own):
        return sum(is_source(self[position.relative(direction)], own) for direction in SIDES)

    def is_open(self, position, own):
        return is_roomy(self[position]) and not is_source(self[position], own)

    def is_over_hole(self, position, own):
        below = self[position.relative(DOWN)]
        return is_roomy(below) or liquid(below) == own

    def accepts(self, position, own):
        block = self[position]
        if own == "water" and liquid(block) == "lava":
            return amount(block) >= 4 or liquid(self[position.relative(UP)]) == "lava"
        return block in ("air", *LAND_PLANTS, *GASES)

    # Sponges

    def absorb(self, sponge):
        model = self.rules["sponge_model"]
        if sponge in self.searching and model != "java":
            return
        reach, capacity = self.rules["sponge_reach"], self.rules["sponge_capacity"]
        self.searching.append(sponge)
        taken = getattr(self, f"{model}_search")(sponge, reach, capacity)
        self.searching.pop()
        if taken:
            self.write(sponge, "wet_sponge", shapes_only=True)

    def dry(self, position):
        if liquid(self[position]) != "water":
            return False
        if self[position] == "kelp":
            self.drops.append("kelp")
        self.write(position, "air")
        return True

    def standard_search(self, sponge, reach, capacity):
        queue, taken = deque([(sponge, 0)]), 0
        while queue and taken < capacity:
            position, depth = queue.popleft()
            if position == sponge or self.dry(position):
                taken += position != sponge
                if depth < reach:
                    queue += [(position.relative(d), depth + 1) for d in Direction]
        return taken

    def java_search(self, sponge, reach, capacity):
        return self.standard_search(sponge, reach, capacity - 1)

    def legacy_search(self, sponge, reach, capacity):
        queue, taken = deque([(sponge, 0)]), 0
        while queue and taken < capacity:
            position, depth = queue.popleft()
            for direction in Direction:
                if self.dry(position.relative(direction)):
                    taken += 1
                    if depth < reach:
                        queue.append((position.relative(direction), depth + 1))
        return taken

    def cube_search(self, sponge, reach, capacity):
        taken = 0
        for step in product(range(-reach, reach + 1), repeat=3):
            taken += taken < capacity and self.dry(BlockPos(*sponge).offset(*step))
        return taken
