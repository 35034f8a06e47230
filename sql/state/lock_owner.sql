-- Makes changes to the subscriptions of server or person $1 take turns, so that the limit holds.
SELECT pg_advisory_xact_lock($1::bigint);
