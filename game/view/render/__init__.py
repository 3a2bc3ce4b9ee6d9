"""Draws the 3D picture. `world_renderer.py` puts its parts together."""
