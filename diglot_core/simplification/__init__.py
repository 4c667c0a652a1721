"""Word substitutions in simplified texts. See docs/builders/simplification.md."""
