"""Commands that build with blocks and signs, and that look at them."""
