"""The kernels to warm up. Each function calls one group, to compile it or load it from the cache.

The functions do their own importing, because that loads numba, and the window should open first.
"""

from collections.abc import Callable

KernelGroup = Callable[[], None]


def block_kernels() -> None:
    from game.sim.simulation import Simulation

    sim = Simulation()
    sim.fill((0, 0, 0), (1, 0, 0), "water")
    sim.copy().tick()
    sim.world.active.busy_chunks()


def meshing_kernels() -> None:
    from game.graphics.meshing.warm_up import warm_up

    warm_up()


def terrain_kernels() -> None:
    from worldgen import warm_up

    warm_up()


def new_world_kernels() -> None:
    from game.view.worlds.new_world import warm_up

    warm_up()


def material_kernels() -> None:
    from game.sim.simulation import Simulation

    sim = Simulation()
    for x, block in enumerate(["sand", "steam", "oil", "gunpowder", "lava"]):
        sim.set((x, 0, 0), block)
    sim.set((2, 0, 0), "stone")
    sim.set((9, 0, 0), "oil")
    sim.tick(4)


def entity_kernels() -> None:
    from game.sim.actions.entities import Summon
    from game.sim.simulation import Simulation

    sim = Simulation()
    sim.apply(Summon((0.5, 0.0, 0.5)))
    sim.tick()


def automaton_kernels() -> None:
    from game.automata import warm_up

    warm_up()


FOR_PLAY: tuple[KernelGroup, ...] = (
    block_kernels,
    meshing_kernels,
    terrain_kernels,
    new_world_kernels,
)
FOR_LATER: tuple[KernelGroup, ...] = (material_kernels, entity_kernels, automaton_kernels)
