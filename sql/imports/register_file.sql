INSERT INTO kernelrank_import.file (name, sha256, layout, row_count) VALUES ($1, $2, $3, $4)
ON CONFLICT (name) DO UPDATE SET sha256 = excluded.sha256, layout = excluded.layout, row_count = excluded.row_count
RETURNING id;
