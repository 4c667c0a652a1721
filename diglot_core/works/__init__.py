"""Documents that translate the same original.

finding.py finds them from their text, copies.py says which copy of an original is counted, and
alignment.py matches their sentences.
"""
