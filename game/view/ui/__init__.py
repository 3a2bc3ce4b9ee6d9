"""A small interface toolkit: screens paint marks on a canvas, which is drawn in one call."""
