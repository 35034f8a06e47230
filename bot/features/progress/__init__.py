"""/progress: one person's climb, beside their rivals'."""
