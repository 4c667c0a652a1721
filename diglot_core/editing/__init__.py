"""What editors can do. Start at entries.py and pairs.py. Their log is in store/edits."""
