"""Files, processes, caches and time limits: what Diglot needs of the operating system."""
