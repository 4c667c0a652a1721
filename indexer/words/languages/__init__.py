"""Rules for one language each, which `refining.py` applies to linked pairs."""
