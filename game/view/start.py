from game.sim.simulation import Simulation


def new_world(t, s):
    return Simulation(t, s)
