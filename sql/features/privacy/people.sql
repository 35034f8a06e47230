-- All that is stored about one person.

-- name: summary
-- About person $1. Under a Discord login, their competitor id is their Discord id.
WITH own AS (SELECT id FROM kernelrank.subscription WHERE owner_id = $1)
SELECT
    (SELECT competitor_id FROM kernelrank.link WHERE discord_id = $1) AS link,
    (SELECT count(DISTINCT problem_id) FROM kernelrank.bookmark WHERE subscription_id IN (TABLE own)) AS bookmarks,
    (SELECT count(*) FROM kernelrank.outbox WHERE subscription_id IN (TABLE own)) AS unsent_messages,
    (SELECT max(blocked_at) FROM kernelrank.subscription WHERE owner_id = $1) AS blocked_at,
    (
        SELECT count(DISTINCT guild_id) FROM kernelrank.group_member
        WHERE competitor_id = $1::bigint::text AND discord_id IS DISTINCT FROM $1
    ) AS other_groups;

-- name: own_subscriptions
SELECT channel_id, problem_id, digest_hour, digest_zone
FROM kernelrank.subscription
WHERE owner_id = $1
ORDER BY channel_id, problem_id NULLS FIRST;

-- name: joined_groups
SELECT guild_id, competitor_id
FROM kernelrank.group_member
WHERE discord_id = $1
ORDER BY since, guild_id;

-- name: forget_person!
-- All that is stored about person $1. Bookmarks and unsent announcements go with their subscriptions.
-- Nothing is found through the link, which is not verified, or anyone could delete anyone.
WITH links AS (DELETE FROM kernelrank.link WHERE discord_id = $1),
members AS (DELETE FROM kernelrank.group_member WHERE discord_id = $1 OR competitor_id = $1::bigint::text)
DELETE FROM kernelrank.subscription WHERE owner_id = $1;

-- name: drop_former_members!
-- A group's bookmarks show who was in it, and that of a finished problem is never written again. This keeps only the
-- seats of present members, which are all that the announcer reads. A seat's second element is the competitor's id.
WITH trimmed AS (
    SELECT subscription_id, bookmark.problem_id, jsonb_object_agg(board.key, (
        SELECT coalesce(jsonb_agg(seat ORDER BY position), '[]')
        FROM jsonb_array_elements(board.value) WITH ORDINALITY AS seats (seat, position)
        WHERE seat->>1 IN (SELECT competitor_id FROM kernelrank.group_member WHERE guild_id = owner_id)
    )) AS boards
    FROM kernelrank.subscription
    JOIN kernelrank.bookmark ON subscription_id = id
    CROSS JOIN jsonb_each(seen->'boards') AS board
    WHERE of_group
    GROUP BY subscription_id, bookmark.problem_id
)
UPDATE kernelrank.bookmark SET seen = jsonb_set(seen, '{boards}', boards)
FROM trimmed
WHERE (bookmark.subscription_id, bookmark.problem_id) = (trimmed.subscription_id, trimmed.problem_id)
    AND seen->'boards' <> boards;
