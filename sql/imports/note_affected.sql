-- The submissions to derive again because of file $1: its own, and those that take their GPU from its problems.
INSERT INTO affected
SELECT DISTINCT submission_id
FROM kernelrank_import.entry
WHERE file_id = $1
   OR (runner IS NULL AND leaderboard_id IN (SELECT id FROM kernelrank_import.problem WHERE file_id = $1))
ON CONFLICT DO NOTHING;
