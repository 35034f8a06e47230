"""The real cogs on a simulated Discord, in a browser or a terminal."""
