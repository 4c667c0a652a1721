"""The search index: a copy of the store that can always be rebuilt. Start at updater.py."""
