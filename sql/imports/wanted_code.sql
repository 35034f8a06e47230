-- The code ids of file $1's rows, with the hash of any text that another file has already given.
SELECT code_id, decode(hash, 'hex') AS sha256
FROM (SELECT DISTINCT code_id FROM kernelrank_import.entry WHERE file_id = $1) AS used
LEFT JOIN leaderboard.code_files ON code_files.id = code_id;
