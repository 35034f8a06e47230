"""/shapes: a board, shape by shape."""
