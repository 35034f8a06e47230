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
