"""/submission, /explain and /code: one submission's times, ideas and source."""
