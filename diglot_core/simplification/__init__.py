"""Lists the words that a simplified text substitutes for the original's. Start at listing.py."""
