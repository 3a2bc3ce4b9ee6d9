"""The game in a child process, for a REPL or a notebook: `game.launch` and `sim.picture`.

`window.py` and `pictures.py` run in the parent, and `server.py` in the child.
"""
