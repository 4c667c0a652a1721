"""The JSON API."""

from portal.api import concordance, lookup, openapi

BLUEPRINTS = lookup.blueprint, concordance.blueprint, openapi.blueprint
