"""The errors that users are meant to read. Each message names the cause and what to do."""

from dataclasses import dataclass, field
from typing import Self


class DiglotError(Exception):
    """Printed without a traceback by the command line, and sent as a message by the portal."""

    def __init__(self, message: str, **values: object) -> None:
        """`message` is a literal, so that it can be translated. `values` fill its %(name)s.

        A value that is an error is translated too.
        """
        super().__init__(message % values if values else message)
        self.template, self.values = message, values

    def in_terminal(self, advice: str) -> Self:
        """Adds advice that only the command line prints, since a portal's user has none."""
        self.add_note(advice)
        return self


class InputError(DiglotError):
    """A file or an option cannot be used."""


class ModelError(DiglotError):
    """A model cannot be fetched or loaded."""


class QueryError(DiglotError):
    """A search cannot be answered as it was asked."""


class NotFoundError(DiglotError):
    """The corpus holds no such document or pair."""


class SignInError(DiglotError):
    """The visitor is not signed in, or gave a wrong password."""


class ForbiddenError(DiglotError):
    """The account's role does not allow this."""


@dataclass(frozen=True)
class Offer:
    """What a conflict tells the editor, so that they can save again."""

    seen: str = ""
    """The version to send as `seen` to save anyway. Empty if that is not safe."""
    current: list[str] = field(default_factory=list)
    """The current value, for the editor to read."""
    merged: list[str] = field(default_factory=list)
    """The value that saving again would give."""
    fields: dict[str, str] = field(default_factory=dict)
    """Form fields with both editors' text, to send in place of the editor's own."""


class ConflictError(DiglotError):
    """What an editor was changing has changed in the meantime."""

    def __init__(self, message: str, offer: Offer | None = None, **values: object) -> None:
        super().__init__(message, **values)
        self.offer = offer or Offer()


class UnavailableError(DiglotError):
    """The corpus or its search server cannot answer now."""


class EmptyCorpusError(UnavailableError):
    """Nothing has been added yet."""
