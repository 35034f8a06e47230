-- Writing the demo, and adding to it.

-- name: lock
-- Two processes may start at once.
SELECT pg_advisory_xact_lock(hashtext('kernelrank.demo'));

-- name: is_current
-- Whether the demo is of the version that $1 matches, and still has a running competition.
SELECT EXISTS (SELECT FROM leaderboard.leaderboard WHERE deadline > now() AND task -> 'kernelrank' ->> 'revision' LIKE $1);

-- name: clear!
TRUNCATE leaderboard.leaderboard, leaderboard.user_info, leaderboard.code_files CASCADE;

-- name: running
-- The last ids used, if problem $1 is the demo's and still runs.
SELECT (SELECT max(id) FROM leaderboard.submission) AS submission_id,
       (SELECT max(id) FROM leaderboard.code_files) AS code_id,
       now()
FROM leaderboard.leaderboard
WHERE id = $1 AND deadline > now() AND task -> 'kernelrank' ->> 'origin' = 'demo';

-- name: times_to_beat
-- Each person's fastest run on problem $1 and GPU $2, fastest first. No ranking: only what the next entry aims at.
SELECT * FROM (
    SELECT DISTINCT ON (user_id) user_name, score::float8, convert_from(code, 'UTF8')
    FROM leaderboard.submission
    JOIN leaderboard.runs ON runs.submission_id = submission.id
    JOIN leaderboard.user_info ON user_info.id = user_id
    JOIN leaderboard.code_files ON code_files.id = code_id
    WHERE leaderboard_id = $1 AND runner = $2 AND passed AND NOT secret AND score IS NOT NULL AND status = 'active'
    ORDER BY user_id, score
) AS fastest
ORDER BY score;
