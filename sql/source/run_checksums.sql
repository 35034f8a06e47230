-- Which runs exist, for each block of $1 ids. Reads the primary key's index, not the table.
SELECT id / $1 AS block, count(*) AS rows, sum(id) AS total FROM leaderboard.runs GROUP BY 1;
