"""Diglot: a dictionary and concordance made from texts and their translations.

Start with the `Diglot` class in api.py. The command line in cli/ is a thin layer over it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from diglot.api import Diglot
from diglot_core.model.errors import (
    ConflictError,
    DiglotError,
    EmptyCorpusError,
    ForbiddenError,
    InputError,
    ModelError,
    NotFoundError,
    QueryError,
    SignInError,
    UnavailableError,
)
from diglot_core.model.pairs import Document, Metadata, Tier

if TYPE_CHECKING:
    from diglot_core.model.schemas import (
        Changes,
        Form,
        Hit,
        Neighbour,
        Passage,
        Results,
        Source,
        Translation,
        WordLink,
    )
    from diglot_core.query.tree import QuerySyntaxError
    from diglot_core.store.backups.differences import Restored

__all__ = [
    "Changes", "ConflictError", "Diglot", "DiglotError", "Document", "EmptyCorpusError",
    "ForbiddenError", "Form", "Hit", "InputError", "Metadata", "ModelError", "Neighbour",
    "NotFoundError", "Passage", "QueryError", "QuerySyntaxError", "Restored", "Results",
    "SignInError", "Source", "Tier", "Translation", "UnavailableError", "WordLink",
]  # fmt: skip
_LAZY = {"QuerySyntaxError": "query.tree", "Restored": "store.backups.differences"}


def __getattr__(name: str) -> object:
    """Imports the remaining exports on first use, which keeps `import diglot` quick."""
    if name not in __all__:
        raise AttributeError(f"module 'diglot' has no attribute {name!r}")
    return getattr(import_module(f"diglot_core.{_LAZY.get(name, 'model.schemas')}"), name)
