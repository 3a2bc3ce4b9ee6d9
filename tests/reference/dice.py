"""The game's random numbers in plain Python integers, for the twins that must match them."""


def mix(state, *values):
    """Fold integers into a 64-bit hash, one after another, with SplitMix64's finaliser."""
    for value in values:
        state = ((state ^ value) + 0x9E3779B97F4A7C15) % 2**64
        state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        state = (state ^ state >> 27) * 0x94D049BB133111EB % 2**64
        state ^= state >> 31
    return state
