"""The JSON API."""

from portal.api import concordance, lookup, openapi, wordlist

BLUEPRINTS = lookup.blueprint, concordance.blueprint, wordlist.blueprint, openapi.blueprint
