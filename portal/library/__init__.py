"""Several corpora behind one portal. Start at `create_library` in dispatch.py."""

from portal.library.dispatch import create_library

__all__ = ["create_library"]
