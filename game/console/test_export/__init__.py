"""`export test`: writes what was played as a script with assertions. Start at `shortest_test`."""
