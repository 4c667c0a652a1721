"""The corpus as a translation memory: the pairs nearest to a sentence. Start at similar.py."""
