"""The head-up display: the hotbar, the message log and all else that is painted over the world."""
