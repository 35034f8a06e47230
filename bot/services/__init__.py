"""What the commands run on: fresh results, the worker process, limits and the bot's own state."""
