"""The log of editors' work, and its replay on imported text. Start at log.py."""
