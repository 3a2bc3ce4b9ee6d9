"""The commands. Every file in or under this folder is loaded, and its name is a topic of `help`."""
