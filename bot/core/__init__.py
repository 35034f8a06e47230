"""Values and pure functions: the ranking rule, history, name lookup."""
