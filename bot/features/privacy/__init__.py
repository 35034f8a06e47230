"""/privacy: what the bot stores about the caller, and deleting it."""
