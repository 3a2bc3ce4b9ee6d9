"""The reactions of a world as data: the list of rules, their tables, and how far they spread."""
