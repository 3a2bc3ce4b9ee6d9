"""Terrain: a seed and a chunk position give blocks."""
