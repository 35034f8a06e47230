DELETE FROM kernelrank.subscription WHERE id = ANY($1::bigint[]);
