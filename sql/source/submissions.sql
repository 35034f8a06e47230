-- Submissions with ids $1 to $2, packed into one string of bytes per person (bot/sources/kernelbot/packed.py unpacks it).
-- The checksum is the same expression as in submission_checksums.sql.
WITH job AS (
    SELECT submission_id, status
    FROM submission_job_status
    WHERE status IN ('hacked', 'failed', 'timed_out') AND submission_id BETWEEN $1 AND $2
)
SELECT user_id,
       string_agg(
           int4send(id) || int4send(leaderboard_id) || int4send(code_id) || timestamptz_send(submission_time)
           || int4send(hashtext(user_id)
                       # hashint8(code_id * 1000003::int8 + leaderboard_id)
                       # hashint8(id * 8::int8 + (done IS TRUE)::int + 2 * (status IS NOT DISTINCT FROM 'hacked')::int
                                  + 4 * job_hacked::int))
           || int4send((done IS TRUE)::int
                       + 2 * (mode_category IS NOT DISTINCT FROM 'leaderboard')::int
                       + 4 * (status IS NOT DISTINCT FROM 'hacked')::int
                       + 8 * CASE WHEN job_hacked THEN 1  -- the numbers of rows.Job
                                  WHEN id IN (SELECT submission_id FROM job WHERE status = 'failed') THEN 2
                                  WHEN id IN (SELECT submission_id FROM job WHERE status = 'timed_out') THEN 3
                                  ELSE 0 END),
           ''
       ) AS packed
FROM (
    SELECT id, leaderboard_id, user_id, code_id, submission_time, done, status, mode_category,
           id IN (SELECT submission_id FROM job WHERE status = 'hacked') AS job_hacked
    FROM submission
    WHERE id BETWEEN $1 AND $2
    OFFSET 0  -- or job_hacked is worked out once for each use
) AS submission
GROUP BY user_id;
