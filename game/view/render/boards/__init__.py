"""Panels and signs, each of which is an Entity."""
