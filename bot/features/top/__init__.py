"""/top: the ranking of one board."""
