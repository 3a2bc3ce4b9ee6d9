"""A sponge that searches depth first. Try `gamerule sponge_model depth_first`."""

from game import Direction, mods


@mods.sponge_model("depth_first")
def depth_first(world, sponge):
    stack = [sponge]
    while stack:
        here = stack.pop()  # With pop(0) this is a queue, and the search is breadth first.
        for direction in Direction:
            there = here.relative(direction)
            if world.is_wet(there):
                yield there  # The game dries this cell before the search goes on.
                stack.append(there)
