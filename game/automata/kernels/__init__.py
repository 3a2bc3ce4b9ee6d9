"""The compiled loops that step each family. Rules reach them as numbers and tables."""
