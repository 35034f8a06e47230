"""One folder for each feature: its requests, value, storage and reply. None imports discord.py or another."""
