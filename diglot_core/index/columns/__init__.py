"""A copy of every pair's tokens and links as arrays of integers, which numpy scans.

The engines find pairs. The columns find the places in them, so every count is exact. A batch of
pairs becomes a chunk (batches.py, chunks.py), chunks become immutable segments (segments.py,
files.py), and a snapshot reads all the segments as one (snapshot.py, reading.py).
"""
