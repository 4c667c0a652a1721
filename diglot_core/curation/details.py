"""Checks the details that a person gives, and notices when two people change the same one."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.model.details import Details
from diglot_core.model.errors import ConflictError, InputError, Offer
from diglot_core.model.pairs import Access, Metadata
from diglot_core.readers.tags import language_named, normal_tag, short_tag
from diglot_core.store.packing import digest

MOST_CHARACTERS = 500


class DetailsEdit(Struct, frozen=True):
    details: Annotated[
        dict[str, str], Meta(description="The fields to change, as text. Empty clears one.")
    ] = {}
    was: Annotated[
        dict[str, str], Meta(description="The values that you saw in those fields.")
    ] = {}
    seen: Annotated[str, Meta(description="From a conflict, to save all the same.")] = ""

    def accepted(self, current: Details, signature: dict[str, str]) -> dict[str, str]:
        """The checked details. Refused if another editor has since changed one of those fields."""
        details = checked_details(self.details)
        clashing = [
            current[name] or "—"
            for name, value in details.items()
            if current[name].split()
            not in (value.split(), self.was.get(name, current[name]).split())
        ]
        if clashing and self.seen != digest(clashing):
            offer = Offer(digest(clashing), clashing)
            raise ConflictError("%(name)s changed this at %(time)s UTC.", offer, **signature)
        return details


def checked_details(given: Details) -> dict[str, str]:
    details = {name: " ".join(value.split()) for name, value in given.items()}
    for name, value in details.items():
        if name not in Metadata.__struct_fields__:
            raise InputError("A document has no detail called %(name)s.", name=name)
        if len(value) > MOST_CHARACTERS:
            raise InputError("The most characters allowed: %(limit)s.", limit=MOST_CHARACTERS)
    if details.get("title") == "":
        raise InputError("A document needs a title.")
    if year := details.get("year"):
        if not re.fullmatch(r"-?[0-9]{1,4}", year):
            raise InputError("Give one year, such as 1869, and not “%(year)s”.", year=year)
        details["year"] = str(int(year))
    if details.get("access", "") not in ("", *Access):
        raise InputError("Access is open, excerpts or members.")
    if original := details.get("original"):
        if not (tag := language_named(original) or normal_tag(original)):
            raise InputError(
                "“%(name)s” is not a language. Give a code, such as ru.", name=original
            )
        details["original"] = short_tag(tag)
    return details
