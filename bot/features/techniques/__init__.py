"""/techniques: what the fastest kernels of a board use."""
