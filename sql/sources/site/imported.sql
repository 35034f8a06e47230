-- Joining an import's code and per-shape times to the site's results.

-- name: joinable
SELECT id, edition, joined FROM problem;

-- name: imported_problems
-- In an import's database. An export of the demo has real problems' ids, and nothing to do with them.
SELECT id, CASE WHEN task -> 'kernelrank' ->> 'generated' IS NULL THEN task -> 'kernelrank' ->> 'revision' END AS revision
FROM leaderboard.leaderboard;

-- name: imported_code_ids
-- In an import's database: what it knows of submissions $2 to problem $1.
SELECT id, code_id, file_name FROM leaderboard.submission WHERE leaderboard_id = $1 AND id IN (SELECT unnest($2::int[]));

-- name: imported_timings
-- In an import's database: per-shape times for results $1 of submissions $2 on GPUs $3.
-- It has secret runs too, unmarked. The public one is that with the site's score, $4.
SELECT DISTINCT ON (wanted.id) wanted.id,
       (SELECT jsonb_object_agg(key, regexp_replace(value, '[^;]*seed[^;]*', '', 'gi'))
        FROM jsonb_each_text(result)
        WHERE key ~ '\.(spec|mean|err)$')::text AS timings
FROM unnest($1::int[], $2::int[], $3::text[], $4::float8[]) AS wanted (id, submission_id, gpu, score)
JOIN leaderboard.runs ON runs.submission_id = wanted.submission_id AND runner = gpu
WHERE NOT secret AND passed AND runs.score IS NOT NULL AND result IS NOT NULL
  AND abs(runs.score::float8 - wanted.score) <= 1e-12 * wanted.score;

-- name: save_code_ids!
-- Of submissions $1, those in $2 have code ids $3 and file names $4, and the rest have no code.
UPDATE entry SET code_id = found.code_id, file_name = coalesce(nullif(entry.file_name, ''), found.file_name, '')
FROM unnest($1::int[]) AS asked (id)
LEFT JOIN unnest($2::int[], $3::int[], $4::text[]) AS found (id, code_id, file_name) USING (id)
WHERE entry.id = asked.id AND entry.code_id IS DISTINCT FROM found.code_id;

-- name: save_timings!
-- Of results $1, those in $2 have per-shape times $3, and the rest have none.
UPDATE result SET timings = found.timings::jsonb
FROM unnest($1::int[]) AS asked (id)
LEFT JOIN unnest($2::int[], $3::text[]) AS found (id, timings) USING (id)
WHERE result.id = asked.id AND result.timings IS DISTINCT FROM found.timings::jsonb;

-- name: note_joined!
-- Edition $2 of problem $1 has been joined with the import's revision $3, or with null cleared of it.
-- If the edition has risen meanwhile, the two will not match, and it is joined again.
UPDATE problem SET edition = edition + 1, joined = ($2::int + 1) || ' ' || $3::text WHERE id = $1;

-- name: joined_code
-- Which of code ids $1 belong to a result on the site, and which problems it has seen end.
SELECT ARRAY(SELECT DISTINCT code_id FROM entry WHERE code_id IN (SELECT unnest($1::int[]))) AS code_ids,
       ARRAY(SELECT id FROM problem WHERE deadline < statement_timestamp()) AS finished;
