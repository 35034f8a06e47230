-- What several features need of the bot's own schema, which state/migrations makes.

-- name: prepare_state#
-- The ledger of migrations. The lock makes processes that start together migrate one at a time.
SELECT pg_advisory_xact_lock(hashtext('kernelrank.migrate'));
DO $$ BEGIN
    -- CREATE SCHEMA IF NOT EXISTS would need the right to create schemas even where it exists.
    IF to_regnamespace('kernelrank') IS NULL THEN
        CREATE SCHEMA kernelrank;
    END IF;
END $$;
CREATE TABLE IF NOT EXISTS kernelrank.migration (version integer PRIMARY KEY, applied_at timestamptz DEFAULT now());

-- name: lock_owner
-- Makes changes to the subscriptions or group of server or person $1 take turns, so that the limits hold.
SELECT pg_advisory_xact_lock($1::bigint);

-- name: lock_bookmarks
-- Held while bookmarks move and letters are written, so that whoever copies or deletes them sees them all.
SELECT pg_advisory_xact_lock(hashtext('kernelrank.bookmarks'));

-- name: links
SELECT discord_id, competitor_id FROM kernelrank.link;

-- name: link!
INSERT INTO kernelrank.link (discord_id, competitor_id) VALUES ($1, $2)
ON CONFLICT (discord_id) DO UPDATE SET competitor_id = excluded.competitor_id;

-- name: unlink!
-- Groups that person $1 joined through the link forget it too.
WITH groups AS (UPDATE kernelrank.group_member SET competitor_id = discord_id::text WHERE discord_id = $1)
DELETE FROM kernelrank.link WHERE discord_id = $1 RETURNING discord_id;

-- name: group_members
SELECT guild_id, competitor_id, discord_id, since
FROM kernelrank.group_member
WHERE guild_id = ANY($1::bigint[])
ORDER BY since, competitor_id;
