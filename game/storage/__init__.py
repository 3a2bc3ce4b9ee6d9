"""World files and schematics."""
