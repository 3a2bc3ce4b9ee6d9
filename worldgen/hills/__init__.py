"""Endless land: seas, rivers, meadows, forests, mountains and caves.

A square of the map is surveyed first: `relief` finds each column's height and climate, and `cover`
what lies and grows on it. A chunk is then built from that survey by `rock`, `caves` and `flora`.
"""
