-- A checksum for each block of $1 submission ids: of all submissions, or only of those listed in $2.
SELECT id / $1 AS block,
       count(*) AS rows,
       sum(hash_record((
           id, leaderboard_id, user_id, code_id, submission_time, done, status,
           id IN (SELECT submission_id
                  FROM leaderboard.submission_job_status
                  WHERE status = 'hacked' AND ($2::int[] IS NULL OR submission_id = ANY($2)))
       ))) AS total
FROM leaderboard.submission
WHERE $2::int[] IS NULL OR id = ANY($2)
GROUP BY 1;
