"""/next: what to try next, from the open code of faster entries."""
