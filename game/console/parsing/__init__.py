"""Turning a line's words into a command and the values of its arguments."""
