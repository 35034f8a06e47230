SELECT coalesce(max(version), 0) FROM kernelrank.migration;
