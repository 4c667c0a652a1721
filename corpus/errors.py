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


class UnavailableError(DiglotError):
    """The corpus or its search server cannot answer now."""


class EmptyCorpusError(UnavailableError):
    """Nothing has been added yet."""
