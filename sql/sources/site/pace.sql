-- When the site may be asked, and for what.

-- name: status
SELECT listed_at, not_before, wait, failures, clock_timestamp() AS now FROM site;

-- name: progress
SELECT id, name, deadline, gpus, is_loading, coalesce(as_of, now()) < settles_at AS is_settling,
       as_of, pending IS NOT NULL AS has_pending_ranking, histories_at,
       CASE WHEN asked_at <= clock_timestamp() THEN asked_at END AS asked_at, failures, retry_at, cause
FROM problem
WHERE cardinality(gpus) > 0;  -- the site has no ranking for a problem with no GPU

-- name: hold_off!
-- No request is sent for $1. Unless null, $2 is how many have now failed in a row.
UPDATE site SET not_before = clock_timestamp() + $1::interval, wait = $1, failures = coalesce($2, failures);

-- name: note_asked!
UPDATE problem SET asked_at = now() WHERE id IN (SELECT id FROM problem WHERE id = ANY($1::int[]) FOR UPDATE SKIP LOCKED);

-- name: note_failure!
-- Problem $1 is left alone for $2, and then read from the start. $3 is the cause.
UPDATE problem SET failures = failures + 1, retry_at = now() + $2::interval, cause = $3, pending = NULL WHERE id = $1;
