"""Commands about time, history, rules and entities."""
