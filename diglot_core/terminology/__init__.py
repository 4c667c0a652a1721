"""Terms of one to four words, with their translations. Start at shapes.py."""
