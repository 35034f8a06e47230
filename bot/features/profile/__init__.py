"""/profile: one person's place on every board."""
