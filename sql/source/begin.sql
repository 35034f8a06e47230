-- Opens every transaction on KernelBot's database. SET LOCAL, because a transaction pooler shares sessions.
-- bot/sources/kernelbot/source.py adds the search path: the queries here name no schema, so that they serve every source.
BEGIN READ ONLY;
SET LOCAL jit = off;
SET LOCAL max_parallel_workers_per_gather = 0;
-- Or a few thousand look-ups by primary key are planned as a scan, which takes several times as long.
SET LOCAL random_page_cost = 1;
-- In a deadlock with a migration, give up well before the server looks for a victim, which it does after 1 s.
SET LOCAL lock_timeout = '300ms';
-- A transaction is one statement. Even a bot that hangs before committing soon lets go of its tables.
SET LOCAL idle_in_transaction_session_timeout = '5s';
