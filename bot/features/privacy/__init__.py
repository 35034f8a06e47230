"""/privacy: what the bot stores about the caller, and deleting it. A server that removes the bot is forgotten too."""
