"""/watch: subscriptions, and the announcements that they get."""
