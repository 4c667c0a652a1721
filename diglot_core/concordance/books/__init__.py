"""A document as a book, with contents, pages and footnotes. Start at `pages.py`."""
