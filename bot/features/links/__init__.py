"""/link and /unlink: which competitor `me` means. All features ask that, so bot/db/state.py keeps the links."""
