"""kernelrank: a Discord bot over KernelBot's leaderboard database."""
