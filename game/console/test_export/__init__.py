"""What was played, written out as a script that tests it."""
