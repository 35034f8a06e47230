-- About person $1. Under a Discord login, their competitor id is their Discord id.
WITH own AS (SELECT id FROM kernelrank.subscription WHERE owner_id = $1)
SELECT
    (SELECT competitor_id FROM kernelrank.link WHERE discord_id = $1) AS link,
    (SELECT count(DISTINCT problem_id) FROM kernelrank.bookmark WHERE subscription_id IN (TABLE own)) AS bookmarks,
    (SELECT count(*) FROM kernelrank.outbox WHERE subscription_id IN (TABLE own)) AS unsent_messages,
    (
        SELECT count(DISTINCT guild_id) FROM kernelrank.group_member
        WHERE competitor_id = $1::bigint::text AND discord_id IS DISTINCT FROM $1
    ) AS other_groups;
