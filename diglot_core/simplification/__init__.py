"""The words that a simplified text puts in place of the original's. See docs/simplification.md."""
