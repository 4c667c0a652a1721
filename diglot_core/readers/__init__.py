"""Reads plain text and XLIFF, which the portal takes as uploads. `indexer.readers` builds on it."""
