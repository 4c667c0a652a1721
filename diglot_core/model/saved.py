"""The reply to an editor's write."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct


class Effect(StrEnum):
    """A consequence of a write that its author may not expect."""

    REVIEW_REOPENED = "review-reopened"
    NEEDS_SECOND = "needs-second"
    STILL_DISPUTED = "still-disputed"
    SHOWN_AGAIN = "shown-again"
    HIDDEN_TOO = "hidden-too"
    SCORES_DECIDE = "scores-decide"
    NOW_PUBLIC = "now-public"


class Saved(Struct, frozen=True):
    edit: Annotated[int, Meta(description="Its number, by which it can be undone.")]
    changed: Annotated[
        bool, Meta(description="False if all was so already. `edit` is then the earlier one, or 0.")
    ] = True
    effects: Annotated[tuple[Effect, ...], Meta(description="What else follows from it.")] = ()


def unchanged(earlier: int = 0, *effects: Effect) -> Saved:
    return Saved(earlier, changed=False, effects=effects)
