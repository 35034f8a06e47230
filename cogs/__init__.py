"""Discord: one module for each feature, with its slash signatures and suggestions. The client loads them all."""

import bot  # noqa: F401 - which makes the first release's modules importable
