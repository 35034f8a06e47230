INSERT INTO kernelrank.migration (version) VALUES ($1);
