-- Lets the bot's checksums read indexes alone.
VACUUM (ANALYZE) leaderboard.submission, leaderboard.runs, kernelrank_import.entry;
