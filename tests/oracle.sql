-- The official rule as one direct query, for problem $1 on GPU $2. It shares nothing with the bot's own
-- definition: tests hold the mirror to it, and it is the benchmark's baseline.
WITH secret_check AS (
    SELECT submission_id
    FROM leaderboard.runs
    WHERE secret AND runner = $2
    GROUP BY submission_id
    HAVING bool_and(passed) AND bool_or(mode = 'leaderboard')
),
best AS (
    SELECT DISTINCT ON (user_id) user_id, submission.id, submission_time, score
    FROM leaderboard.submission
    JOIN leaderboard.runs ON runs.submission_id = submission.id
    JOIN secret_check ON secret_check.submission_id = submission.id
    LEFT JOIN leaderboard.submission_job_status AS job ON job.submission_id = submission.id
    WHERE leaderboard_id = $1
      AND runner = $2 AND NOT secret AND passed AND score >= 1e-7 AND score < 'Infinity'
      AND submission.status <> 'hacked' AND job.status IS DISTINCT FROM 'hacked'
    ORDER BY user_id, score, submission_time, submission.id
)
SELECT rank() OVER (ORDER BY score) AS rank, user_id, coalesce(user_name, '') AS name, best.id, score::float8
FROM best
JOIN leaderboard.user_info ON user_info.id = user_id
ORDER BY best.score, submission_time, best.id;
