-- Opens the one transaction in which a file lands. Imports take turns.
BEGIN;
SET LOCAL statement_timeout = 0;
SET LOCAL work_mem = '32MB';
SET LOCAL extra_float_digits = 1;
SELECT pg_advisory_xact_lock(hashtext('kernelrank.import'));
CREATE TEMPORARY TABLE affected (submission_id integer PRIMARY KEY) ON COMMIT DROP;
CREATE TEMPORARY TABLE known (id integer, name text, deadline timestamptz, gpus text[]) ON COMMIT DROP;
