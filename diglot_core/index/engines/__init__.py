"""Tantivy and Elasticsearch behind one interface. Start at base.py."""
