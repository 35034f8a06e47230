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
