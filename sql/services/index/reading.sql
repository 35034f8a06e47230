-- Answers from the index.

-- name: with_tags
-- The code in the scopes $1 that has all of the tags $2. Arrays decode faster than rows.
SELECT array_agg(code_id), array_agg(line_count), array_agg(is_read)
FROM kernelrank_index.code
JOIN kernelrank_index.file ON id = file_id
WHERE scope_id = ANY($1::bigint[]) AND tags @> $2::text[];

-- name: with_text
-- The code in the scopes $1 whose text matches the pattern $2, with its length only if $3.
WITH chunks AS MATERIALIZED (
    SELECT id FROM kernelrank_index.chunk WHERE text ILIKE $2
), files AS MATERIALIZED (
    SELECT DISTINCT file_id FROM kernelrank_index.part WHERE chunk_id = ANY(ARRAY(SELECT id FROM chunks))
)
SELECT array_agg(code_id), array_agg(coalesce(line_count, 0)), array_agg(is_read IS TRUE)
FROM kernelrank_index.code
JOIN files USING (file_id)
LEFT JOIN kernelrank_index.file ON $3 AND id = file_id
WHERE scope_id = ANY($1::bigint[]);

-- name: excerpts
-- For the code ids $2 in the scopes $1: the analysis, and the first chunk that matches the pattern $3, if any.
SELECT code_id, json, first_line, text
FROM kernelrank_index.code
JOIN kernelrank_index.analysis USING (file_id)
LEFT JOIN LATERAL (
    SELECT first_line, text
    FROM (
        SELECT first_line, (SELECT text FROM kernelrank_index.chunk WHERE id = chunk_id)
        FROM kernelrank_index.part
        WHERE part.file_id = code.file_id AND $3::text IS NOT NULL
        ORDER BY first_line
        OFFSET 0
    ) AS in_order
    WHERE text ILIKE $3
    ORDER BY first_line
    LIMIT 1
) AS found ON true
WHERE scope_id = ANY($1::bigint[]) AND code_id = ANY($2::int[]);

-- name: tags
-- The tags of the code ids $2 in scope $1, for the files that could be read.
SELECT tags, array_agg(code_id) AS code_ids
FROM kernelrank_index.code
JOIN kernelrank_index.file ON id = file_id
WHERE scope_id = $1 AND code_id = ANY($2::int[]) AND is_read
GROUP BY tags;

-- name: outlines
-- What is known of the code ids $2 in the scopes $1, without their analyses.
SELECT code_id, line_count, is_read, tags
FROM kernelrank_index.code
JOIN kernelrank_index.file ON id = file_id
WHERE scope_id = ANY($1::bigint[]) AND code_id = ANY($2::int[]);

-- name: with_prints
-- The code in the scopes $1 that has $3 or more of the fingerprints $2. Bit n of `hits` is for the nth of those.
WITH files AS MATERIALIZED (
    SELECT file_id, whole, bit_or(1::bigint << (position::int - 1)) AS hits
    FROM unnest($2::int[]) WITH ORDINALITY AS probe (print, position),
    LATERAL (SELECT file_id, whole FROM kernelrank_index.fingerprint WHERE prints @> ARRAY[print] OFFSET 0) AS holder
    GROUP BY file_id, whole
    HAVING count(*) >= $3
)
SELECT DISTINCT code_id, hits, whole
FROM files
JOIN kernelrank_index.code USING (file_id)
WHERE scope_id = ANY($1::bigint[])
ORDER BY code_id;

-- name: fingerprints
-- Of the code ids $2 in the scopes $1.
SELECT code_id, prints, whole
FROM kernelrank_index.code
JOIN kernelrank_index.fingerprint USING (file_id)
WHERE scope_id = ANY($1::bigint[]) AND code_id = ANY($2::int[]);
