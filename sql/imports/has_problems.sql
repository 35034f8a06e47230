SELECT EXISTS (SELECT FROM leaderboard.leaderboard);
