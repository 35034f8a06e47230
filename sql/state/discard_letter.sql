DELETE FROM kernelrank.outbox WHERE id = $1;
