"""The rules that a player can change: game rules and reactions."""
