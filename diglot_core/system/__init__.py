"""Operating-system helpers: files, processes, caches and time limits. Start at files.py."""
