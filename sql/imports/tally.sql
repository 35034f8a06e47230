-- What file $1 gave, and what of it could not be used. Runs after derive.sql, in its transaction.
SELECT count(DISTINCT leaderboard_id) AS problems,
       count(DISTINCT user_id) AS people,
       count(DISTINCT submission_id) AS submissions,
       count(DISTINCT (submission_id, run_id, mode, runner)) FILTER (WHERE is_run AND has_gpu) AS runs,
       count(*) FILTER (WHERE is_run AND has_gpu) AS run_rows,
       count(*) FILTER (WHERE is_run AND NOT has_gpu) AS without_gpu,
       (SELECT count(*) FROM kernelrank_import.problem WHERE file_id = $1) AS listed,
       (SELECT count(*) FROM kernelrank_import.problem WHERE file_id = $1 AND id NOT IN (SELECT id FROM fact)) AS unentered
FROM (
    SELECT entry.*, mode IS NOT NULL AS is_run, runner IS NOT NULL OR cardinality(stated_gpus) = 1 AS has_gpu
    FROM kernelrank_import.entry
    JOIN fact ON fact.id = leaderboard_id
    WHERE file_id = $1
) AS entry;
