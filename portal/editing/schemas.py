"""Field types that the editing endpoints share."""

from typing import Annotated

from msgspec import Meta

EditId = Annotated[int, Meta(ge=0, lt=2**31)]
Seen = Annotated[EditId, Meta(description="The last edit of this that you saw, or 0 for none.")]
Comment = Annotated[str, Meta(max_length=1000)]
