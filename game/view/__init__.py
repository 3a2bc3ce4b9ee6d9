"""The window. No other package imports Ursina or Panda3D."""
