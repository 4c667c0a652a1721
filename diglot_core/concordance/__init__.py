"""Views of a search beyond its hits, a module each: frequencies, collocations and more."""
