"""The JSON API."""

from portal.api import lookup, openapi

BLUEPRINTS = lookup.blueprint, openapi.blueprint
