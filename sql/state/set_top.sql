UPDATE kernelrank.subscription SET top = $2 WHERE id = $1;
