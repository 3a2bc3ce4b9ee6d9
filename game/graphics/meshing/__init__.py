"""Chunks in, lit quads out, and which of those quads an eye can see."""
