-- Filling the index, and keeping it tidy.

-- name: keep_problems
-- Makes $2 the scopes of source $1, and forgets any source that no process has read for a day.
WITH forgotten AS (
    DELETE FROM kernelrank_index.scope
    WHERE id <> ALL($2::bigint[]) AND (source_id = $1 OR seen_at NOT BETWEEN now() - interval '1 day' AND now() + interval '1 day')
    RETURNING id
), kept AS (
    INSERT INTO kernelrank_index.scope (id, source_id) SELECT unnest($2::bigint[]), $1
    ON CONFLICT (id) DO UPDATE SET seen_at = now()
)
SELECT count(*) FROM forgotten;

-- name: held
-- What the index holds of the scopes $1, leaving out those that are complete with the contents $2.
SELECT wanted.id, held.with_file, held.without_file
FROM unnest($1::bigint[], $2::bigint[]) AS wanted (id, contents)
LEFT JOIN kernelrank_index.scope USING (id),
LATERAL (
    SELECT array_agg(code_id) FILTER (WHERE file_id IS NOT NULL) AS with_file,
           array_agg(code_id) FILTER (WHERE file_id IS NULL) AS without_file
    FROM kernelrank_index.code
    WHERE scope_id = wanted.id AND (scope.contents = wanted.contents) IS NOT TRUE
) AS held
WHERE (scope.contents = wanted.contents) IS NOT TRUE;

-- name: set_contents!
UPDATE kernelrank_index.scope SET contents = $2 WHERE id = $1;

-- name: forget_code!
DELETE FROM kernelrank_index.code WHERE scope_id = $1 AND code_id = ANY($2::int[]);

-- name: forget_given_up!
WITH files AS (
    DELETE FROM kernelrank_index.file WHERE is_given_up RETURNING id
), analyses AS (
    DELETE FROM kernelrank_index.analysis WHERE file_id = ANY(ARRAY(SELECT id FROM files))
), parts AS (
    DELETE FROM kernelrank_index.part WHERE file_id = ANY(ARRAY(SELECT id FROM files))
), uses AS (
    DELETE FROM kernelrank_index.code WHERE file_id = ANY(ARRAY(SELECT id FROM files)) RETURNING scope_id
)
UPDATE kernelrank_index.scope SET contents = NULL WHERE id IN (SELECT scope_id FROM uses);

-- name: known_files
SELECT id FROM kernelrank_index.file WHERE id = ANY($1::bigint[]);

-- name: add_code!
INSERT INTO kernelrank_index.code SELECT $1, * FROM unnest($2::int[], $3::bigint[])
ON CONFLICT (scope_id, code_id) DO UPDATE SET file_id = excluded.file_id
WHERE code.file_id IS DISTINCT FROM excluded.file_id;

-- name: add_files!
-- One statement, so that a kill leaves no file without its text.
WITH files AS (
    INSERT INTO kernelrank_index.file
    SELECT id, line_count, is_read, string_to_array(tags, ' '), is_given_up
    FROM unnest($1::bigint[], $2::int[], $3::boolean[], $4::text[], $11::boolean[])
         AS given (id, line_count, is_read, tags, is_given_up)
), analyses AS (
    INSERT INTO kernelrank_index.analysis SELECT * FROM unnest($1::bigint[], $5::text[])
), fingerprints AS (
    INSERT INTO kernelrank_index.fingerprint
    SELECT id, whole, string_to_array(prints, ',')::int[]
    FROM unnest($1::bigint[], $12::bigint[], $13::text[]) AS given (id, whole, prints)
    WHERE prints <> ''
), chunks AS (
    INSERT INTO kernelrank_index.chunk SELECT * FROM unnest($6::bigint[], $7::text[]) ON CONFLICT DO NOTHING
)
INSERT INTO kernelrank_index.part SELECT * FROM unnest($8::bigint[], $9::int[], $10::bigint[]);

-- name: sweep!
-- Deletes the files and the text that no code id leads to.
DELETE FROM kernelrank_index.file WHERE NOT EXISTS (SELECT FROM kernelrank_index.code WHERE file_id = file.id);
DELETE FROM kernelrank_index.analysis WHERE NOT EXISTS (SELECT FROM kernelrank_index.file WHERE id = file_id);
DELETE FROM kernelrank_index.fingerprint WHERE NOT EXISTS (SELECT FROM kernelrank_index.file WHERE id = file_id);
DELETE FROM kernelrank_index.part WHERE NOT EXISTS (SELECT FROM kernelrank_index.file WHERE id = file_id);
DELETE FROM kernelrank_index.chunk WHERE NOT EXISTS (SELECT FROM kernelrank_index.part WHERE chunk_id = id);

-- name: tidy!
-- After many new files: gives the planner its statistics, and empties the GIN indexes' pending lists.
VACUUM (ANALYZE) kernelrank_index.code, kernelrank_index.file, kernelrank_index.chunk, kernelrank_index.part,
    kernelrank_index.fingerprint;
