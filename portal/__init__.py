"""The site and its JSON API."""

from portal.application import create_app

__all__ = ["create_app"]
