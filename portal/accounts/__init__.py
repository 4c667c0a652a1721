"""Signing in and permissions. Start at access.py, which guards every view."""
