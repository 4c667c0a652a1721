"""Tibetan, by a small trained segmenter and pyewts. Start at language.py."""
