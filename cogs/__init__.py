"""Discord: one cog per group of commands."""
