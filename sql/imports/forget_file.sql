-- Removes file $1 and what it gave, with code that no other file holds.
WITH files AS (DELETE FROM kernelrank_import.file WHERE id = $1),
     entries AS (DELETE FROM kernelrank_import.entry WHERE file_id = $1),
     problems AS (DELETE FROM kernelrank_import.problem WHERE file_id = $1),
     sources AS (DELETE FROM kernelrank_import.code_source WHERE file_id = $1)
DELETE FROM leaderboard.code_files
WHERE NOT EXISTS (SELECT FROM kernelrank_import.code_source WHERE code_id = code_files.id AND file_id <> $1);
