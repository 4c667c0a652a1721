"""The Flask site and its JSON API. Start at `create_app` in application.py."""

from portal.application import create_app

__all__ = ["create_app"]
