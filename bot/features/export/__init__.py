"""/export: a problem's results as CSV."""
