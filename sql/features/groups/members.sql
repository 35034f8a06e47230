-- Changes to a server's group. Several features read one, so that is in db/state.sql.

-- name: add_member!
INSERT INTO kernelrank.group_member (guild_id, competitor_id, discord_id, since) VALUES ($1, $2, $3, $4)
ON CONFLICT (guild_id, discord_id) DO UPDATE SET competitor_id = excluded.competitor_id, since = excluded.since;

-- name: remove_member!
DELETE FROM kernelrank.group_member WHERE guild_id = $1 AND competitor_id = $2 AND discord_id IS NOT DISTINCT FROM $3;
