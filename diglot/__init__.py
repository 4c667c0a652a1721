"""Diglot."""
