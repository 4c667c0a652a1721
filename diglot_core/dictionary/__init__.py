"""Headwords, their translations and tiers, and editors' verdicts. Start at translations.py."""
