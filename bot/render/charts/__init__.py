"""Charts. Only the worker process imports more of this package than `specs`, so only it loads matplotlib."""
