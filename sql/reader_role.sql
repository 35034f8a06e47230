-- Creates kernelrank_reader: a role that can read the columns kernelrank needs, and nothing else.
-- Run it on KernelBot's database as an administrator, then give the role a password:
--     psql "$ADMIN_URL" -f sql/reader_role.sql -c '\password kernelrank_reader'
-- Running it again is safe, and takes away any other grant on these tables.
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'kernelrank_reader') THEN
        CREATE ROLE kernelrank_reader LOGIN;
        ALTER ROLE kernelrank_reader SET default_transaction_read_only = on;
    END IF;
END $$;

REVOKE ALL ON ALL TABLES IN SCHEMA leaderboard FROM kernelrank_reader;
GRANT USAGE ON SCHEMA leaderboard TO kernelrank_reader;

GRANT SELECT (id, name, deadline, description, task, visibility) ON leaderboard.leaderboard TO kernelrank_reader;
GRANT SELECT (leaderboard_id, gpu_type) ON leaderboard.gpu_type TO kernelrank_reader;
GRANT SELECT (leaderboard_id, lang, code) ON leaderboard.templates TO kernelrank_reader;
GRANT SELECT (id, user_name) ON leaderboard.user_info TO kernelrank_reader;
GRANT SELECT (id, code, old_code) ON leaderboard.code_files TO kernelrank_reader;
GRANT SELECT (id, leaderboard_id, user_id, code_id, file_name, submission_time, done, status, mode_category)
    ON leaderboard.submission TO kernelrank_reader;
GRANT SELECT (id, submission_id, mode, secret, runner, score, passed, result) ON leaderboard.runs TO kernelrank_reader;
GRANT SELECT (submission_id, status) ON leaderboard.submission_job_status TO kernelrank_reader;
