TRUNCATE leaderboard.leaderboard, leaderboard.user_info, leaderboard.code_files CASCADE;
