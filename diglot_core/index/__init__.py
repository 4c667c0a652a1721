"""The search index: a copy of the store, made for finding."""
