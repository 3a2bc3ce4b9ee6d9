"""The commands, a file for each topic. The tree imports every file that it finds here."""
