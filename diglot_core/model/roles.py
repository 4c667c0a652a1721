"""Account roles, in a module that the command line can import without loading the store."""

from enum import StrEnum


class AccountRole(StrEnum):
    """Each role includes the rights of those before it."""

    READER = "reader"
    EDITOR = "editor"
    REVIEWER = "reviewer"
    ADMIN = "admin"
