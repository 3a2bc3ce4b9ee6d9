"""Draws the blocks and the sky. Chunks are raw Panda3D geometry, not Entities."""
