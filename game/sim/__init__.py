"""The simulation: blocks, the tick and all that it moves. It needs no renderer."""
