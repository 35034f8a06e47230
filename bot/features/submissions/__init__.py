"""/submissions: one person's latest submissions, and how far each got."""
