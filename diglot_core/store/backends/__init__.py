"""SQLite and PostgreSQL, behind the interface in base.py."""
