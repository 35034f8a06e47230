"""PostgreSQL: the read-only source, its mirror, the bot's own state and the private server."""
