"""Turns chunks into lit quads, and works out which of those quads the eye can see.

`visible_chunks` decides which chunks need a mesh, and `worker` has `mesher` make them on another
thread. `mesher.py` explains the steps, and is the place to start.
"""
