-- The code ids of file $1's rows, and whether another file has already given each one's text.
SELECT array_agg(code_id) FILTER (WHERE code_files.id IS NULL) AS missing,
       array_agg(code_id) FILTER (WHERE code_files.id IS NOT NULL) AS present
FROM (SELECT DISTINCT code_id FROM kernelrank_import.entry WHERE file_id = $1) AS used
LEFT JOIN leaderboard.code_files ON code_files.id = code_id;
