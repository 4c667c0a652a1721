"""Account roles, in a module that the command line can import without loading the store."""

from enum import StrEnum


class AccountRole(StrEnum):
    """Each role includes the rights of those before it."""

    GUEST = "guest"
    """Can sign in, and sees what visitors see. In a library, the role where no other is given."""
    READER = "reader"
    EDITOR = "editor"
    REVIEWER = "reviewer"
    ADMIN = "admin"
