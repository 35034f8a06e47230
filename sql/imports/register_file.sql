-- Registers a file. The empty files that stand in for missing code make way for any that it has.
WITH stand_ins AS (DELETE FROM leaderboard.code_files WHERE length(code) = 0)
INSERT INTO kernelrank_import.file (name, sha256, layout, row_count, generated) VALUES ($1, $2, $3, $4, $5)
RETURNING id;
