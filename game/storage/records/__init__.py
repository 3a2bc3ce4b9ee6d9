"""The world file's format: a tree of checksummed records in SQLite."""
