"""The errors that users are meant to read. Each message names the cause and what to do."""

from dataclasses import dataclass, field


class DiglotError(Exception):
    """Printed without a traceback by the command line, and sent as a message by the portal."""

    def __init__(self, message: str, **values: object) -> None:
        """`values` fill the message's %(name)s. They are kept apart, for translating it."""
        super().__init__(message % values if values else message)
        self.template, self.values = message, values


class InputError(DiglotError):
    """A file or an option cannot be used."""


class ModelError(DiglotError):
    """A model cannot be fetched or loaded."""


class QueryError(DiglotError):
    """A search cannot be answered as it was asked."""


class NotFoundError(DiglotError):
    """The corpus holds no such document or pair."""


class ForbiddenError(DiglotError):
    """Someone else has to do this."""


@dataclass(frozen=True)
class Offer:
    """The way out of a conflict."""

    seen: str = ""
    """If the edit can be made all the same, what to send as seen."""
    current: list[str] = field(default_factory=list)
    """The thing as it is now, for the editor to read."""
    merged: list[str] = field(default_factory=list)
    """What sending the edit again would make of it."""
    fields: dict[str, str] = field(default_factory=dict)
    """Values that hold both editors' work, to be sent in place of the editor's own."""


class ConflictError(DiglotError):
    """What an editor was changing has changed in the meantime."""

    def __init__(self, message: str, offer: Offer | None = None, **values: object) -> None:
        super().__init__(message, **values)
        self.offer = offer or Offer()


class UnavailableError(DiglotError):
    """The corpus or its search server cannot answer now."""


class EmptyCorpusError(UnavailableError):
    """Nothing has been added yet."""
