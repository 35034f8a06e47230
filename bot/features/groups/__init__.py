"""/group: the people whom a server counts as its own."""
