"""Two runs' per-shape times, which share two shapes in another order."""

from tests.world import shapes

BEFORE = shapes(("k: 7168; m: 64; seed: 1", 20, 0.1), ("k: 512; m: 64; seed: 2", 10, 0.1), ("k: 9; m: 64", 1, 0))
AFTER = shapes(("m: 64; k: 512; seed: 3", 9.9, 0.05), ("k: 7168; m: 64; seed: 4", 8, 0.1))
