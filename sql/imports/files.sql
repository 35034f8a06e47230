SELECT id, name, sha256, generated FROM kernelrank_import.file;
