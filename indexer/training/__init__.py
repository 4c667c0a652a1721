"""Trains the models that Diglot ships: `python -m indexer.training --help`. See `__main__.py`."""
