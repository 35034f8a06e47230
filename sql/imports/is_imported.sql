SELECT EXISTS (SELECT FROM kernelrank_import.file WHERE name = $1 AND sha256 = $2);
