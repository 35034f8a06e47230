-- Whether the demo is of the version that $1 matches, and still has a running competition.
SELECT EXISTS (SELECT FROM leaderboard.leaderboard WHERE deadline > now() AND task -> 'kernelrank' ->> 'revision' LIKE $1);
