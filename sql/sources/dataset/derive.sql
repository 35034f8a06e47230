-- KernelBot's tables, derived from what the files gave.

-- name: derive!
-- Brings KernelBot's tables into line with the imported files, for all problems and the `affected` submissions.
ANALYZE affected, kernelrank_import.entry;

-- A problem exists once it has submissions. A leaderboards file outranks a deadline that a flat file states,
-- that outranks the known facts, and those outrank what the rows say.
CREATE TEMPORARY TABLE fact ON COMMIT DROP AS
WITH entered AS (
    SELECT leaderboard_id AS id,
           min(problem_name) AS name,
           array_agg(DISTINCT runner) FILTER (WHERE runner IS NOT NULL) AS gpus,
           bool_or(generated) AS generated,
           string_agg(DISTINCT sha256, '' ORDER BY sha256) AS revision
    FROM (SELECT DISTINCT leaderboard_id, problem_name, runner, file_id FROM kernelrank_import.entry) AS entry
    JOIN kernelrank_import.file ON file.id = file_id
    GROUP BY 1
),
-- Code can come later than its rows, or from another file, and the revision must change with it.
coded AS (
    SELECT leaderboard_id AS id, sum(hashtextextended(hash, code_id)) AS code_checksum
    FROM (SELECT DISTINCT leaderboard_id, code_id FROM kernelrank_import.entry) AS entry
    JOIN leaderboard.code_files ON code_files.id = code_id
    WHERE length(code) > 0
    GROUP BY 1
),
listed AS (
    SELECT DISTINCT ON (problem.id) problem.*, sha256
    FROM kernelrank_import.problem
    JOIN kernelrank_import.file ON file.id = file_id
    ORDER BY problem.id, layout = 'leaderboards' DESC, row_count DESC, file.name
)
SELECT id,
       coalesce(listed.name, entered.name, known.name, 'problem ' || id) AS name,
       coalesce(listed.deadline, known.deadline) AS deadline,
       coalesce(listed.description, '') AS description,
       coalesce(listed.gpus, known.gpus, '{}') AS stated_gpus,
       coalesce(listed.gpus, known.gpus, '{}') || entered.gpus AS gpus,
       jsonb_strip_nulls(jsonb_build_object(
           'lang', listed.lang,
           'files', jsonb_build_object('reference.py', listed.reference),
           'kernelrank', jsonb_build_object(
               'origin', 'imported',
               'revision', md5(concat(revision, listed.sha256, code_checksum)),
               'generated', nullif(generated, false)
           )
       )) AS task
FROM entered LEFT JOIN coded USING (id) LEFT JOIN listed USING (id) LEFT JOIN known USING (id);

DELETE FROM leaderboard.leaderboard;
INSERT INTO leaderboard.leaderboard (id, name, deadline, description, task)
SELECT id, name, deadline, description, task FROM fact;
INSERT INTO leaderboard.gpu_type SELECT DISTINCT id, unnest(gpus) FROM fact;

-- Where files overlap, the one with most rows speaks for a submission.
CREATE TEMPORARY VIEW candidate AS
SELECT entry.*, layout, row_count, file.name AS source
FROM kernelrank_import.entry
JOIN affected USING (submission_id)
JOIN kernelrank_import.file ON file.id = file_id;

CREATE TEMPORARY TABLE chosen ON COMMIT DROP AS
SELECT DISTINCT ON (submission_id)
       submission_id, leaderboard_id, user_id, code_id, file_name, submission_time, status, layout
FROM candidate
ORDER BY submission_id, row_count DESC, source, status = 'hacked' DESC;
ANALYZE chosen;

DELETE FROM leaderboard.runs USING affected WHERE runs.submission_id = affected.submission_id;
DELETE FROM leaderboard.submission USING affected WHERE id = submission_id;

INSERT INTO leaderboard.submission (id, leaderboard_id, user_id, code_id, file_name, submission_time, done, status)
SELECT submission_id, leaderboard_id, user_id, code_id, file_name, submission_time, true, status FROM chosen;

-- No run is invented, and none is marked secret: the dataset does not say which were.
INSERT INTO leaderboard.runs (submission_id, start_time, end_time, mode, secret, runner, score, passed, result)
SELECT DISTINCT ON (submission_id, run_id, mode, gpu)
       submission_id,
       coalesce(start_time, candidate.submission_time),
       coalesce(end_time, start_time, candidate.submission_time),
       mode, false, gpu,
       score::text::numeric,  -- a direct cast would keep only 15 digits
       passed, result
FROM candidate
JOIN chosen USING (submission_id, leaderboard_id, layout)
JOIN fact ON fact.id = leaderboard_id
CROSS JOIN LATERAL (SELECT coalesce(runner, CASE WHEN cardinality(stated_gpus) = 1 THEN stated_gpus[1] END)) AS board (gpu)
WHERE mode IS NOT NULL AND gpu IS NOT NULL
ORDER BY submission_id, run_id, mode, gpu, row_count DESC, source, passed DESC, score;
DROP VIEW candidate;

-- People go by the name on their latest submission that has one.
DELETE FROM leaderboard.user_info;
INSERT INTO leaderboard.user_info (id, user_name)
SELECT DISTINCT ON (user_id) user_id, user_name
FROM (SELECT user_id, user_name, max(submission_time) AS latest FROM kernelrank_import.entry GROUP BY 1, 2) AS named
WHERE user_id IN (SELECT user_id FROM leaderboard.submission)
ORDER BY user_id, user_name = '', latest DESC, user_name;

-- Code that a file leaves out is an empty file.
INSERT INTO leaderboard.code_files (id, code)
SELECT DISTINCT code_id, ''::bytea
FROM leaderboard.submission
WHERE code_id >= 0 AND NOT EXISTS (SELECT FROM leaderboard.code_files WHERE code_files.id = code_id);

-- name: drop_stand_ins!
-- The empty files that stand in for missing code make way for any that a file has.
DELETE FROM leaderboard.code_files WHERE length(code) = 0;
