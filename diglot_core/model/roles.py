"""What an account may do. The command line lists these without loading the store."""

from enum import StrEnum


class AccountRole(StrEnum):
    """Each may do all that those before it may."""

    READER = "reader"
    EDITOR = "editor"
    REVIEWER = "reviewer"
    ADMIN = "admin"
