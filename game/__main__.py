"""Lets `python -m game` do what `tidecell` does."""

from game.cli import main

main(prog_name="tidecell")
