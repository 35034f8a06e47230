-- What any of the bot's own storage asks of a server.

-- name: contents
-- What kind of database this is, for commands that must not write to the wrong one.
SELECT count(*) > 0 AS has_tables,
       count(*) FILTER (WHERE nspname = 'leaderboard') > 0 AS has_leaderboard,
       count(*) FILTER (WHERE nspname = 'kernelrank_import' AND relname = 'format') > 0 AS is_import
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
  AND nspname !~ '^pg_'
  AND nspname <> 'information_schema'
  AND (nspname !~ '^kernelrank' OR nspname = 'kernelrank_import')  -- the bot's own schemas may share a database
  AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e');

-- name: has_database
SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1);

-- name: has_table
SELECT to_regclass($1) IS NOT NULL;

-- name: take_lead
-- True for the one session that gets the lock named $1. Any session takes on the settings $2, with the values $3.
SELECT pg_try_advisory_lock(hashtext($1)),
       (SELECT count(set_config(name, value, false)) FROM unnest($2::text[], $3::text[]) AS setting (name, value));
