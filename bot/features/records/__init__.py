"""/records: how the record fell, and who held it."""
