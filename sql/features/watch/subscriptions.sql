-- What the /watch commands read and write.

-- name: subscriptions
SELECT subscription.*, unsent.*
FROM kernelrank.subscription,
LATERAL (
    SELECT count(*) AS waiting, min(written_at) AS waiting_since
    FROM kernelrank.outbox WHERE subscription_id = subscription.id
) AS unsent
WHERE owner_id = $1
ORDER BY channel_id, problem_id NULLS FIRST;

-- name: subscribe!
INSERT INTO kernelrank.subscription
    (owner_id, channel_id, problem_id, top, since, digest, of_group, digest_hour, digest_zone, digest_chosen_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
RETURNING id;

-- name: set_top!
UPDATE kernelrank.subscription SET top = $2 WHERE id = $1;

-- name: set_digest_time!
UPDATE kernelrank.subscription SET digest_hour = $2, digest_zone = $3, digest_chosen_at = $4 WHERE id = $1;

-- name: unsubscribe!
DELETE FROM kernelrank.subscription WHERE id = ANY($1::bigint[]);

-- name: open_digests
-- The bookmarks of subscriptions $1 in problems $2, but for those at phase $3, which may have stopped moving.
SELECT problem_id,
       jsonb_build_object('digest_at', extract(epoch FROM (
           SELECT since FROM kernelrank.subscription WHERE id = subscription_id
       ))) || seen AS seen
FROM kernelrank.bookmark
WHERE subscription_id = ANY($1::bigint[]) AND problem_id = ANY($2::bigint[]) AND (seen->>'phase')::integer <> $3;

-- name: save_bookmark!
INSERT INTO kernelrank.bookmark (subscription_id, problem_id, seen, as_of) VALUES ($1, $2, $3, $4)
ON CONFLICT (subscription_id, problem_id) DO UPDATE SET seen = excluded.seen, as_of = excluded.as_of;
