-- All that is stored about a server.

-- name: possible_servers
-- Every id that may be a server's, and whether it must be. A person can own a subscription too, in a DM with the bot.
SELECT owner_id, bool_or(has_group) AS has_group
FROM (
    SELECT guild_id, true FROM kernelrank.group_member
    UNION
    SELECT owner_id, of_group FROM kernelrank.subscription WHERE channel_id IS NOT NULL
) AS owners (owner_id, has_group)
GROUP BY owner_id;

-- name: forget_servers!
WITH members AS (DELETE FROM kernelrank.group_member WHERE guild_id = ANY($1::bigint[]))
DELETE FROM kernelrank.subscription WHERE owner_id = ANY($1::bigint[]);
