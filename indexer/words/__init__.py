"""Word alignment. `linker.py` finds a pair's raw links, and `refining.py` finishes them."""
