"""/standings: a competition's overall ranking."""
