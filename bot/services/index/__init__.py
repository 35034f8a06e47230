"""The index of open code, behind /search and /techniques. It can be deleted at any time."""
