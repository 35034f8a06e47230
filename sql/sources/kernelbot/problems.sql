-- What a problem has beyond the mirror.

-- name: problem_files
-- The reference code (lang is null) and the starter templates of public problem $1.
SELECT NULL AS lang, task -> 'files' ->> 'reference.py' AS code
FROM leaderboard
WHERE id = $1 AND visibility = 'public'
UNION ALL
SELECT lang, code
FROM templates
JOIN leaderboard AS problem ON problem.id = leaderboard_id
WHERE problem.id = $1 AND visibility = 'public';

-- name: file_names
-- What an export of public problem $1 needs beyond the mirror. A null id stands for a problem with no submissions.
SELECT submission.id, file_name
FROM leaderboard AS problem
LEFT JOIN submission ON leaderboard_id = problem.id
WHERE problem.id = $1 AND visibility = 'public';
