"""Views of a search beyond its list of hits."""
