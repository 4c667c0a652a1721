"""Ranks senses against a user's sentence, by stored word vectors. Start at senses.py."""
