-- Opens every transaction on KernelBot's database. SET LOCAL, because a transaction pooler shares sessions.
BEGIN READ ONLY;
SET LOCAL jit = off;
SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL idle_in_transaction_session_timeout = '60s';
