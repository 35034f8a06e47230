SELECT to_regclass('kernelrank.migration') IS NOT NULL;
