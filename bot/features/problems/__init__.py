"""/problems, /problem and /stats: what there is to compete in."""
