-- Two processes may start at once.
SELECT pg_advisory_xact_lock(hashtext('kernelrank.demo'));
