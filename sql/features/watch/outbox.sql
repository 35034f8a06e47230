-- What the announcer reads and writes.

-- name: followers
-- The live subscriptions that may concern problem $1, with their bookmarks. None can be removed until commit.
-- Those of a channel or person with $2 unsent messages are left out, so that their news waits behind their bookmarks.
SELECT subscription.*, seen, as_of
FROM kernelrank.subscription
LEFT JOIN kernelrank.bookmark ON subscription_id = id AND bookmark.problem_id = $1
WHERE suspended IS NULL AND (subscription.problem_id = $1 OR subscription.problem_id IS NULL)
    AND (owner_id, coalesce(channel_id, -1)) NOT IN (
        SELECT addressee.owner_id, coalesce(addressee.channel_id, -1)
        FROM kernelrank.outbox
        JOIN kernelrank.subscription AS addressee ON addressee.id = outbox.subscription_id
        GROUP BY 1, 2
        HAVING count(*) >= $2
    )
FOR SHARE OF subscription;

-- name: enqueue!
INSERT INTO kernelrank.outbox (subscription_id, problem_id, content) VALUES ($1, $2, $3);

-- name: next_letters
-- The oldest unsent announcement for each channel or person.
SELECT DISTINCT ON (owner_id, channel_id) outbox.id, owner_id, channel_id, outbox.problem_id, content, nonce
FROM kernelrank.outbox
JOIN kernelrank.subscription ON subscription.id = subscription_id
ORDER BY owner_id, channel_id, outbox.id;

-- name: discard_letter!
DELETE FROM kernelrank.outbox WHERE id = $1;

-- name: note_blocked!
UPDATE kernelrank.subscription SET blocked_at = now()
WHERE id = (SELECT subscription_id FROM kernelrank.outbox WHERE id = $1);

-- name: suspend!
-- Stops every subscription of owner $1 in channel $2 (null: their DMs) for reason $3, and drops what was waiting.
WITH stopped AS (
    UPDATE kernelrank.subscription SET suspended = $3
    WHERE owner_id = $1 AND channel_id IS NOT DISTINCT FROM $2
    RETURNING id
),
forgotten AS (DELETE FROM kernelrank.bookmark WHERE subscription_id IN (SELECT id FROM stopped))
DELETE FROM kernelrank.outbox WHERE subscription_id IN (SELECT id FROM stopped);
