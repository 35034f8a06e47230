SELECT max(version) FROM kernelrank_import.format;
