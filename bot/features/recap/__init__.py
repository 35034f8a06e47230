"""/recap: a competition from start to finish, as a page to publish. It alone builds on other features."""
