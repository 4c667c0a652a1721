"""The data types, errors and settings that every layer shares. Start at pairs.py."""
