"""/compare, and the story of a climb: what changed from one submission to another."""
