"""kernelrank: a Discord bot over KernelBot's leaderboard database."""

from bot import compat

compat.install()
