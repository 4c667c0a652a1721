"""The read-only JSON API. Start at lookup.py. Views' docstrings go into the OpenAPI document."""

from portal.api import concordance, lookup, openapi, tmserver, translators, wordlist

_MODULES = lookup, concordance, tmserver, translators, wordlist, openapi
BLUEPRINTS = [module.blueprint for module in _MODULES]
