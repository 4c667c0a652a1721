"""Field types that the editing endpoints share."""

from typing import Annotated

from msgspec import Meta, Struct

EditId = Annotated[int, Meta(ge=0, lt=2**31)]
Seen = Annotated[EditId, Meta(description="The last edit of this that you saw, or 0 for none.")]
Comment = Annotated[str, Meta(max_length=1000)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]


class WriteResult(Struct, frozen=True):
    changed: Annotated[bool, Meta(description="False if all was so already.")]


def number_in(text: str) -> int:
    """A number from an address, or 0 if it is none that a database takes."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
