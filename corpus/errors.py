"""The errors that users are meant to read. Each message names the cause and what to do."""


class DiglotError(Exception):
    """Printed without a traceback by the command line, and sent as a message by the portal."""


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


class ConflictError(DiglotError):
    """What an editor was changing has changed in the meantime."""

    def __init__(self, message: str, version: str = "") -> None:
        super().__init__(message)
        self.version = version
        """If the edit can be made all the same, what to send as seen."""


class UnavailableError(DiglotError):
    """The corpus or its search server cannot answer now."""


class EmptyCorpusError(UnavailableError):
    """Nothing has been added yet."""
