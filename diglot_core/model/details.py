"""Changes to a document's details (its `Metadata`), as forms and commands give them."""

from collections.abc import Mapping

from msgspec import structs

from diglot_core.model.pairs import Access, Metadata

Details = Mapping[str, str]
"""Some fields of `Metadata` by name, as text. An empty value clears its field."""


def overlay(metadata: Metadata, better: Metadata | None) -> Metadata:
    """Takes each field that `better` has a value for."""
    fields = structs.asdict(better) if better else {}
    return structs.replace(metadata, **{name: value for name, value in fields.items() if value})


def details_of(metadata: Metadata) -> dict[str, str]:
    fields = structs.asdict(metadata) | {"access": metadata.access or Access.EXCERPTS}
    return {name: "" if value is None else str(value) for name, value in fields.items()}


def with_details(metadata: Metadata, details: Details) -> Metadata:
    fields: dict[str, object] = dict(details)
    if "year" in details:
        fields["year"] = int(details["year"]) if details["year"] else None
    return structs.replace(metadata, **fields)
