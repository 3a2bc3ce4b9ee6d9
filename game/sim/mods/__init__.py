"""Runs the blocks and sponge models of mods, and keeps what they remember."""
