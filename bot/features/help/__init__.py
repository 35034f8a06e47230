"""/help: the commands, with examples that work on the data that is loaded."""
