-- The code rule, which decides by the database's own clock. code.sql and open_code.sql each finish this statement.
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
