"""Commands about panels and the cellular automata on them."""
