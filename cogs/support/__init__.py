"""What the cogs share: the client, responding, delivery, controls and option types."""
