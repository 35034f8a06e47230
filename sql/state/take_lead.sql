-- True for the one session that may announce. If its process freezes, the server ends it, and the lock goes too.
SELECT set_config('idle_session_timeout', '90s', false),
       set_config('idle_in_transaction_session_timeout', '90s', false),
       set_config('statement_timeout', '10s', false),
       pg_try_advisory_lock(hashtext('kernelrank.announce')) AS is_leader;
