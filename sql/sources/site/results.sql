-- Storing what the site answered.

-- name: take_turn
-- Transactions that write more than one table take turns, and so cannot deadlock.
SELECT pg_advisory_xact_lock(hashtext('kernelrank.site.write'));

-- name: save_list!
-- $1 is the public problems, as JSON. Any other is dropped, with all that it had. $2 is the time to settle.
WITH listed AS (
    SELECT DISTINCT ON (id) id, name, deadline, coalesce(gpu_types, '{}') AS gpus
    FROM json_to_recordset($1::text::json) AS listed (id integer, name text, deadline timestamptz, gpu_types text[])
),
dropped AS (DELETE FROM problem WHERE id NOT IN (SELECT id FROM listed)),
noted AS (UPDATE site SET listed_at = now())
INSERT INTO problem (id, name, deadline, settles_at, gpus, revision, is_loading)
SELECT id, name, deadline, deadline + $2::interval, gpus,
       CASE WHEN listed_at IS NULL THEN created_at::text ELSE '' END, cardinality(gpus) > 0
FROM listed, site
ON CONFLICT (id) DO UPDATE
SET name = excluded.name, deadline = excluded.deadline, settles_at = excluded.settles_at, gpus = excluded.gpus,
    is_loading = (problem.is_loading OR problem.as_of IS NULL) AND excluded.is_loading,
    edition = problem.edition + 1,
    -- A GPU that is new here may have a whole board already.
    retry_at = CASE WHEN NOT excluded.gpus <@ problem.gpus THEN now() END
WHERE (problem.name, problem.settles_at, problem.gpus) <> (excluded.name, excluded.settles_at, excluded.gpus);

-- name: drop_unlisted!
-- The results on a GPU that their problem does not list, which the site does not rank. Their authors are read again.
WITH dropped AS (
    DELETE FROM result USING entry, problem
    WHERE entry.id = entry_id AND problem.id = problem_id AND gpu <> ALL(gpus)
    RETURNING entry_id, problem_id, user_id
),
emptied AS (
    DELETE FROM entry
    WHERE id IN (SELECT entry_id FROM dropped)
      AND NOT EXISTS (SELECT FROM result, problem WHERE entry_id = entry.id AND problem.id = problem_id AND gpu = ANY(gpus))
),
outdated AS (
    UPDATE row_summary SET bests = 'outdated' WHERE (problem_id, user_id) IN (SELECT problem_id, user_id FROM dropped)
)
UPDATE problem SET edition = edition + 1 WHERE id IN (SELECT problem_id FROM dropped);

-- name: forget_people!
DELETE FROM person WHERE NOT EXISTS (SELECT FROM entry WHERE user_id = person.id);

-- name: save_ranking!
-- Problem $1's details, and its ranking $2, which people see only once it is published.
UPDATE problem
SET pending = $2, pending_at = now(), retry_at = NULL,
    description = $3, lang = $4, reference = $5, starter = $6, shapes = $7::text::jsonb,
    edition = edition + ((description, reference, starter, shapes) IS DISTINCT FROM ($3, $5, $6, $7::text::jsonb))::int
WHERE id = $1;

-- name: pending
SELECT pending, gpus FROM problem WHERE id = $1;

-- name: gpus
SELECT unnest(gpus) FROM problem WHERE id = $1;

-- name: authors
SELECT id, user_id FROM entry WHERE id = ANY($2::int[]) AND problem_id = $1 AND NOT starts_with(user_id, $3);

-- name: stand_ins
SELECT user_id, entry_id, gpu, score FROM result JOIN entry ON entry.id = entry_id
WHERE problem_id = $1 AND starts_with(user_id, $2);

-- name: row_summaries
SELECT user_id, bests, submissions FROM row_summary WHERE problem_id = $1 AND bests <> '';

-- name: names
SELECT id, name FROM person WHERE NOT starts_with(id, $1);

-- name: save_names!
INSERT INTO person SELECT * FROM unnest($1::text[], $2::text[])
ON CONFLICT (id) DO UPDATE SET name = excluded.name WHERE person.name <> excluded.name;

-- name: save_entries!
-- Submissions $2 of problem $1, with their authors $3 and times $4.
INSERT INTO entry (id, problem_id, user_id, sent_at)
SELECT DISTINCT ON (id) id, $1, user_id, sent_at FROM unnest($2::int[], $3::text[], $4::timestamptz[]) AS given (id, user_id, sent_at)
ON CONFLICT (id) DO UPDATE SET problem_id = excluded.problem_id, user_id = excluded.user_id
WHERE (entry.problem_id, entry.user_id) <> (excluded.problem_id, excluded.user_id);

-- name: drop_entries!
-- On problem $1, what people $3 and those whose ids start with $4 had, other than submissions $2.
DELETE FROM entry
WHERE problem_id = $1
  AND (user_id IN (SELECT unnest($3::text[])) OR starts_with(user_id, $4))
  AND NOT EXISTS (SELECT FROM unnest($2::int[]) AS kept (id) WHERE kept.id = entry.id);

-- name: drop_results!
-- The results of submissions $1, other than those on GPUs $2 with scores $3.
DELETE FROM result
WHERE entry_id IN (SELECT unnest($1::int[]))
  AND NOT EXISTS (
      SELECT FROM unnest($1::int[], $2::text[], $3::float8[]) AS kept (entry_id, gpu, score)
      WHERE (kept.entry_id, kept.gpu, kept.score) = (result.entry_id, result.gpu, result.score)
  );

-- name: save_results!
-- Not ON CONFLICT, which would use up an id for each result that is already there.
INSERT INTO result (entry_id, gpu, score)
(SELECT * FROM unnest($1::int[], $2::text[], $3::float8[])
 EXCEPT
 SELECT entry_id, gpu, score FROM result WHERE entry_id IN (SELECT unnest($1::int[])));

-- name: save_file_names!
UPDATE entry SET file_name = given.name
FROM unnest($1::int[], $2::text[]) AS given (id, name)
WHERE entry.id = given.id AND file_name <> given.name;

-- name: save_row_summary!
INSERT INTO row_summary VALUES ($1, $2, $3, $4)
ON CONFLICT (problem_id, user_id) DO UPDATE SET bests = excluded.bests, submissions = excluded.submissions;

-- name: publish!
-- Problem $1's pending ranking is now the one that people see.
--   $2  whether its histories are in    $3  whether any result changed    $4  whether anybody was asked about
UPDATE problem
SET as_of = pending_at,
    is_loading = NOT $2,
    pending = CASE WHEN NOT $2 THEN pending END,
    failures = CASE WHEN $2 THEN 0 ELSE failures END,
    edition = edition + $3::boolean::int,
    histories_at = CASE WHEN $4 THEN now() ELSE histories_at END
WHERE id = $1;

-- name: results
SELECT result.id, entry_id, gpu, score FROM result JOIN entry ON entry.id = entry_id WHERE problem_id = $1;
