"""The whole store to one file and back. Start at backups.py."""
