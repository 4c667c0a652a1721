"""Field types and the route decorator that the editing endpoints share."""

from collections.abc import Callable
from typing import Annotated, Any

from flask import Blueprint
from msgspec import Meta

from diglot_core.model.roles import AccountRole
from diglot_core.model.saved import Saved
from portal.accounts.access import needs
from portal.endpoints import typed

EditId = Annotated[int, Meta(ge=0, lt=2**31)]
Seen = Annotated[EditId, Meta(description="The last edit of this that you saw, or 0 for none.")]
Comment = Annotated[str, Meta(max_length=1000)]


def editor_route(blueprint: Blueprint, path: str) -> Callable[[Callable[..., Saved]], Any]:
    return lambda view: blueprint.post(path)(needs(AccountRole.EDITOR)(typed(view)))
