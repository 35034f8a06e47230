-- The ledger of imported files.

-- name: begin!
-- Opens the one transaction in which a file lands. Imports take turns.
BEGIN;
SET LOCAL statement_timeout = 0;
SET LOCAL work_mem = '32MB';
SET LOCAL extra_float_digits = 1;
SELECT pg_advisory_xact_lock(hashtext('kernelrank.import'));
CREATE TEMPORARY TABLE affected (submission_id integer PRIMARY KEY) ON COMMIT DROP;
CREATE TEMPORARY TABLE known (id integer, name text, deadline timestamptz, gpus text[]) ON COMMIT DROP;

-- name: files
SELECT id, name, sha256, generated FROM kernelrank_import.file;

-- name: list
SELECT name, layout, row_count, generated,
       coalesce(problem_ids, '{}'),
       (SELECT count(*) FROM kernelrank_import.code_source WHERE file_id = file.id),
       last_submission
FROM kernelrank_import.file
LEFT JOIN (
    SELECT file_id, array_agg(DISTINCT leaderboard_id ORDER BY leaderboard_id), max(submission_time)
    FROM kernelrank_import.entry
    GROUP BY 1
) AS entered (id, problem_ids, last_submission) USING (id)
ORDER BY name;

-- name: register_file!
INSERT INTO kernelrank_import.file (name, sha256, layout, row_count, generated) VALUES ($1, $2, $3, $4, $5)
RETURNING id;

-- name: other_part
-- A per-run file that shares a problem with file $1 but no run. Nothing says whether their user ids agree.
SELECT name
FROM kernelrank_import.file
WHERE layout = 'per-run'
  AND id <> $1
  AND EXISTS (SELECT leaderboard_id FROM kernelrank_import.entry WHERE file_id = file.id
              INTERSECT
              SELECT leaderboard_id FROM kernelrank_import.entry WHERE file_id = $1)
  AND NOT EXISTS (SELECT run_id FROM kernelrank_import.entry WHERE file_id = file.id AND run_id IS NOT NULL
                  INTERSECT
                  SELECT run_id FROM kernelrank_import.entry WHERE file_id = $1)
ORDER BY name
LIMIT 1;

-- name: forget_file!
-- Removes file $1 and what it gave, with code that no other file holds.
WITH files AS (DELETE FROM kernelrank_import.file WHERE id = $1),
     entries AS (DELETE FROM kernelrank_import.entry WHERE file_id = $1),
     problems AS (DELETE FROM kernelrank_import.problem WHERE file_id = $1),
     sources AS (DELETE FROM kernelrank_import.code_source WHERE file_id = $1)
DELETE FROM leaderboard.code_files
WHERE NOT EXISTS (SELECT FROM kernelrank_import.code_source WHERE code_id = code_files.id AND file_id <> $1);

-- name: note_affected!
-- The submissions to derive again because of file $1: its own, and those that take their GPU from its problems.
INSERT INTO affected
SELECT DISTINCT submission_id
FROM kernelrank_import.entry
WHERE file_id = $1
   OR (runner IS NULL AND leaderboard_id IN (SELECT id FROM kernelrank_import.problem WHERE file_id = $1))
ON CONFLICT DO NOTHING;

-- name: wanted_code
-- The code ids of file $1's rows that it has not yet given, with the hash of any text that another file has.
SELECT code_id, decode(hash, 'hex') AS sha256
FROM (
    SELECT code_id FROM kernelrank_import.entry WHERE file_id = $1 AND code_id >= 0
    EXCEPT
    SELECT code_id FROM kernelrank_import.code_source WHERE file_id = $1
) AS used
LEFT JOIN leaderboard.code_files ON code_files.id = code_id;

-- name: tally
-- What file $1 gave, and what of it could not be used. Runs after `derive`, in its transaction.
SELECT count(DISTINCT leaderboard_id) AS problems,
       count(DISTINCT user_id) AS people,
       count(DISTINCT submission_id) AS submissions,
       count(DISTINCT (submission_id, run_id, mode, runner)) FILTER (WHERE is_run AND has_gpu) AS runs,
       count(*) FILTER (WHERE is_run AND has_gpu) AS run_rows,
       count(*) FILTER (WHERE is_run AND NOT has_gpu) AS without_gpu,
       (SELECT count(*) FROM kernelrank_import.problem WHERE file_id = $1) AS listed,
       (SELECT count(*) FROM kernelrank_import.problem WHERE file_id = $1 AND id NOT IN (SELECT id FROM fact)) AS unentered
FROM (
    SELECT entry.*, mode IS NOT NULL AS is_run, runner IS NOT NULL OR cardinality(stated_gpus) = 1 AS has_gpu
    FROM kernelrank_import.entry
    JOIN fact ON fact.id = leaderboard_id
    WHERE file_id = $1
) AS entry;

-- name: tidy!
-- Lets the bot's checksums read indexes alone.
VACUUM (ANALYZE) leaderboard.submission, leaderboard.runs, kernelrank_import.entry;
