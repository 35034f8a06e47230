"""/search: open code, by technique or text."""
