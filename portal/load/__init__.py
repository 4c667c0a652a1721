"""Keeps plain pages quick while other requests are costly, or their clients are slow."""
