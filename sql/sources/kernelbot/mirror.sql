-- What the mirror reads.

-- name: pulse
-- The database's clock, and cheap signs that something has changed.
SELECT statement_timestamp() AS now,
       (SELECT coalesce(max(id), 0) FROM submission) AS last_submission,
       (SELECT coalesce(max(id), 0) FROM runs) AS last_run,
       -- Runs are not meant to be edited. If one is, only reading them all can tell which. Zero on a replica.
       pg_stat_get_tuples_updated('runs'::regclass) AS run_edits,
       (SELECT sum(hash_record((id, name, deadline, task -> 'kernelrank')))
        FROM leaderboard
        WHERE visibility = 'public') AS problems;

-- name: problems
-- Public problems. Of `task`, only these keys leave the database, and shapes leave without their seeds.
SELECT id,
       name,
       CASE WHEN deadline > '9999-01-01Z' THEN '9999-01-01Z' WHEN deadline < 'epoch' THEN 'epoch' ELSE deadline END
           AS deadline,
       coalesce(description, '') AS description,
       task ->> 'ranking_by' AS ranking_by,
       task -> 'files' ->> 'reference.py' IS NOT NULL AS has_reference,
       task -> 'kernelrank' ->> 'origin' AS origin,
       task -> 'kernelrank' ->> 'revision' AS revision,
       task -> 'kernelrank' ->> 'generated' AS generated,
       task -> 'kernelrank' ->> 'loading' AS loading,
       task -> 'kernelrank' ->> 'settling' AS settling,
       ARRAY(SELECT gpu_type FROM gpu_type WHERE leaderboard_id = problem.id ORDER BY 1) AS gpus,
       ARRAY(SELECT DISTINCT lang FROM templates WHERE leaderboard_id = problem.id ORDER BY 1)
           AS templates,
       ARRAY(
           SELECT (SELECT coalesce(string_agg(key || ': ' || value, '; '), '')
                   FROM jsonb_each_text(shape)
                   WHERE key NOT ILIKE '%seed%')
           FROM jsonb_path_query(task, '$.benchmarks[*] ? (@.type() == "object")') AS shape
       ) AS shapes
FROM leaderboard AS problem
WHERE visibility = 'public'
ORDER BY id;

-- name: people
-- $1: user ids seen on submissions. Other rows are never read: half-finished logins hold a token.
SELECT id, coalesce(user_name, '') AS name FROM user_info WHERE id = ANY($1::text[]);

-- name: submissions
-- Submissions with ids $1 to $2, packed into one string of bytes per person (bot/sources/kernelbot/packed.py unpacks it).
-- The checksum is the same expression as in `submission_checksums`.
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

-- name: runs
-- Runs with ids $1 to $2, packed into one string of bytes per kind (bot/sources/kernelbot/packed.py unpacks it).
-- A secret run's score stays here. A score that no float can hold is sent as 0, which is no measurement either.
SELECT runner,
       mode,
       secret,
       passed,
       NOT secret AND score IS NOT NULL AS scored,
       string_agg(
           int4send(id) || int4send(submission_id)
           || float8send(CASE WHEN NOT secret AND score BETWEEN 1e-300 AND 1e300 THEN score::float8 ELSE 0 END),
           ''
       ) AS packed
FROM runs
WHERE id BETWEEN $1 AND $2
GROUP BY 1, 2, 3, 4, 5;

-- name: submission_checksums
-- A checksum for each block of $1 submission ids: of all submissions, or only of those listed in $2.
-- It covers what organisers change. hash_record over the whole row takes twice as long.
SELECT id / $1 AS block,
       count(*) AS rows,
       sum(hashtext(user_id)
           # hashint8(code_id * 1000003::int8 + leaderboard_id)
           # hashint8(id * 8::int8 + (done IS TRUE)::int + 2 * (status IS NOT DISTINCT FROM 'hacked')::int
                      + 4 * job_hacked::int)) AS total
FROM (
    SELECT id, leaderboard_id, user_id, code_id, done, status,
           id IN (SELECT submission_id
                  FROM submission_job_status
                  WHERE status = 'hacked' AND ($2::int[] IS NULL OR submission_id = ANY($2))) AS job_hacked
    FROM submission
    WHERE $2::int[] IS NULL OR id = ANY($2)
) AS submission
GROUP BY 1;

-- name: run_checksums
-- Which runs exist, for each block of $1 ids that has any. Reads the primary key's index, not the table,
-- a block at a time: GROUP BY takes twice as long.
WITH RECURSIVE block (number) AS (
    SELECT min(id) / $1 FROM runs
    UNION ALL
    SELECT (SELECT min(id) / $1 FROM runs WHERE id >= (number + 1)::int8 * $1)
    FROM block
    WHERE number IS NOT NULL
)
SELECT number AS block, rows, total
FROM block
CROSS JOIN LATERAL (
    SELECT count(*) AS rows, sum(id) AS total
    FROM runs
    WHERE id BETWEEN number * $1 AND number * $1 + ($1 - 1)
) AS summed
WHERE rows > 0;

-- name: has_heartbeats
-- Whether `live_jobs` can run. Earlier versions of reader_role.sql did not grant its column.
SELECT EXISTS (
    SELECT FROM pg_attribute
    WHERE attrelid = 'submission_job_status'::regclass
      AND attname = 'last_heartbeat'
      AND has_column_privilege(attrelid, attnum, 'SELECT')
);

-- name: live_jobs
-- Submissions whose job is alive, however old. A running job beats every 15 s. A waiting one does not, but jobs
-- start in order, so it is alive if a job from before it is.
WITH job AS (
    SELECT submission_id, status, last_heartbeat > statement_timestamp() - interval '5 minutes' AS is_beating
    FROM submission_job_status
    WHERE status IN ('pending', 'running')
)
SELECT submission_id
FROM job
WHERE is_beating OR (status = 'pending' AND submission_id > (SELECT min(submission_id) FROM job WHERE is_beating));
