"""The read-only JSON API. Start at lookup.py. Views' docstrings go into the OpenAPI document."""

from portal.api import concordance, lookup, openapi, wordlist

BLUEPRINTS = lookup.blueprint, concordance.blueprint, wordlist.blueprint, openapi.blueprint
