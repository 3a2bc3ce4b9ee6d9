"""Sponge Schematics, which carry builds to and from Minecraft."""
