"""The loop that runs scheduled ticks and block updates, and the chunks that it runs on."""
