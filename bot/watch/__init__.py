"""Announcements: noticing what changed, and getting it to Discord once."""
