"""World files and schematics. `docs/world-format.md` specifies both."""
