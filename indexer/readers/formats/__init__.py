"""A reader for each file format. Pairs come out as `Unit`s, and raw texts as a `Book`."""
