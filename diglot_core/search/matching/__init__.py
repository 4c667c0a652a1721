"""Finds and counts every match of a query in the columns. Start at hit_set.py."""
