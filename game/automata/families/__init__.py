"""One module for each family of automata: its rules, their spellings, and how a grid starts."""
