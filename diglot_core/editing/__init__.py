"""Editors' work: one log of edits, and all that is derived from it."""
