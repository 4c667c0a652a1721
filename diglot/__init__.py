"""Diglot: a dictionary and concordance made from texts and their translations."""

from diglot.api import Diglot

__all__ = ["Diglot"]
