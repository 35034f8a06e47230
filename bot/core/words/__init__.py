"""The one reader of a command's bare text."""
