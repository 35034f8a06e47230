-- How the bot reads KernelBot's database, and what it may read there.

-- name: begin!
-- Opens every transaction on KernelBot's database. SET LOCAL, because a transaction pooler shares sessions.
-- bot/sources/kernelbot/database.py adds the search path: the queries here name no schema, so that they serve every source.
BEGIN READ ONLY;
SET LOCAL jit = off;
SET LOCAL max_parallel_workers_per_gather = 0;
-- Or a few thousand look-ups by primary key are planned as a scan, which takes several times as long.
SET LOCAL random_page_cost = 1;
-- In a deadlock with a migration, give up well before the server looks for a victim, which it does after 1 s.
SET LOCAL lock_timeout = '300ms';
-- A transaction is one statement. Even a bot that hangs before committing soon lets go of its tables.
SET LOCAL idle_in_transaction_session_timeout = '5s';

-- name: privileges
-- Every column of the leaderboard schema, and what the connected role may do with it.
SELECT relname::text AS "table",
       attname::text AS "column",
       has_schema_privilege(relnamespace, 'USAGE') AND has_column_privilege(attrelid, attnum, 'SELECT') AS can_read,
       has_column_privilege(attrelid, attnum, 'INSERT, UPDATE') OR has_table_privilege(attrelid, 'DELETE, TRUNCATE')
           AS can_write,
       current_setting('server_version_num')::int / 10000 AS server_version
FROM pg_attribute
JOIN pg_class ON pg_class.oid = attrelid
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = 'leaderboard' AND relkind IN ('r', 'p', 'v', 'm', 'f') AND attnum > 0 AND NOT attisdropped;
