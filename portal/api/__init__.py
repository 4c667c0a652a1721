"""The read-only JSON API. Start at lookup.py. Views' docstrings go into the OpenAPI document."""

from portal.api import concordance, lookup, openapi, translators, wordlist

BLUEPRINTS = [each.blueprint for each in (lookup, concordance, translators, wordlist, openapi)]
