"""Backup and restore. Start at backups.py."""
