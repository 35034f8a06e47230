-- Code and per-shape times, and the rule that says who may see them.

-- name: code_rule
-- The code rule, which decides by the database's own clock. `code` and `open_code` each finish this statement.
--   $1  code ids; `ruling` has a row for each that was submitted to a public problem
--   $2  problem ids that the host keeps shut
--   $3  the reader's Discord id, or null
--   $4  the origins whose code is already published, whatever the deadline
--   $5  null to scan all submissions, or else the only ids from $6 to $7 that can have this code (bot/sources/kernelbot/uses.py)
WITH problem AS MATERIALIZED (  -- or `task` is unpacked once for each submission
    SELECT id, visibility, deadline,
           deadline < statement_timestamp() OR task -> 'kernelrank' ->> 'origin' = ANY($4::text[]) AS is_over
    FROM leaderboard
),
use AS (
    SELECT submission.id, code_id, file_name,
           coalesce(visibility = 'public', false) AS is_public,
           coalesce(user_id = $3, false) AS is_readers,
           leaderboard_id = ANY($2::int[]) AS is_withheld,
           deadline,
           coalesce(is_over, false) AS is_over
    FROM submission
    LEFT JOIN problem ON problem.id = leaderboard_id
    WHERE code_id = ANY($1::int[])
      AND ($5::int[] IS NULL OR submission.id = ANY($5) OR submission.id < $6 OR submission.id > $7)
),
ruling AS (
    SELECT code_id,
           bool_and(is_public AND is_over AND NOT is_withheld) AS is_open,
           bool_or(is_public AND is_readers) AS is_own,
           -- From public problems alone, so that the date tells nothing of a closed one.
           CASE WHEN NOT bool_or(is_public AND is_withheld)
                THEN max(deadline) FILTER (WHERE is_public AND NOT is_over AND isfinite(deadline))
           END AS opens_at
    FROM use
    GROUP BY code_id
    HAVING bool_or(is_public)
)

-- name: code
-- Follows `code_rule`. This is the only statement that reads code. Rows come back in the order of $1.
--   $8  whether only the reader will see the answer
, shown AS (
    -- Until code is open, even who else sent the same file is a secret.
    SELECT code_id, array_agg(id ORDER BY id) AS submission_ids, (array_agg(file_name ORDER BY id))[1] AS file_name
    FROM use JOIN ruling USING (code_id)
    WHERE is_public AND (is_open OR (is_readers AND $8))
    GROUP BY code_id
)
SELECT wanted.code_id, is_open, is_own, opens_at, submission_ids, file_name, file.code, file.old_code
FROM unnest($1::int[]) WITH ORDINALITY AS wanted (code_id, position)
JOIN ruling USING (code_id)
LEFT JOIN shown USING (code_id)
-- KernelBot plans to drop code_files.old_code. From that moment, the name below means this null.
CROSS JOIN (SELECT NULL::text AS old_code) AS dropped
LEFT JOIN LATERAL (
    SELECT code, CASE WHEN coalesce(length(code), 0) = 0 THEN old_code END AS old_code
    FROM code_files
    WHERE code_files.id = shown.code_id
) AS file ON true
ORDER BY position;

-- name: open_code
-- Follows `code_rule`: the code ids that are open to everyone.
SELECT coalesce(array_agg(code_id), '{}') FROM ruling WHERE is_open;

-- name: code_uses
-- The submissions that have any of the code ids $1, by one scan, and the last id that the scan could see.
SELECT coalesce(array_agg(id), '{}') AS ids,
       coalesce(array_agg(code_id), '{}') AS code_ids,
       (SELECT coalesce(max(id), 0) FROM submission) AS last
FROM submission
WHERE code_id = ANY($1::int[]);

-- name: timings
-- Per-shape times of the public runs $1, by primary key. While a problem runs, they are only for
-- their author ($2, null unless the answer is private), unless its origin is among $3, which are published.
-- Seeds and error text stay here.
SELECT runs.id,
       CASE WHEN deadline < statement_timestamp() OR task -> 'kernelrank' ->> 'origin' = ANY($3::text[]) OR user_id = $2
            THEN (SELECT coalesce(jsonb_object_agg(key, regexp_replace(value, '[^;]*seed[^;]*', '', 'gi')), '{}')
                  FROM jsonb_each_text(CASE WHEN jsonb_typeof(result) = 'object' THEN result END)
                  WHERE key ~ '^benchmark\.[0-9]{1,4}\.(spec|mean|err)$')
       END AS timings
FROM runs
JOIN submission ON submission.id = submission_id
JOIN leaderboard AS problem ON problem.id = leaderboard_id
WHERE runs.id = ANY($1::int[]) AND NOT secret AND visibility = 'public';
