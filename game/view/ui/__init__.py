"""A small interface toolkit. Screens paint on a canvas, which is drawn in one draw call."""
