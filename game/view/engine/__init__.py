"""Plumbing for Ursina and Panda3D: the window, shaders, meshes and exact positions."""
