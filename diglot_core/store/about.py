"""A corpus's name, and what its admins have written about it.

The edit log holds every version. The settings table repeats the name and the description, which
every page needs.
"""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from diglot_core.store.database import Database
from diglot_core.store.edits.log import EditKey, EditKind, EditLog
from diglot_core.store.queries import read_settings, write_settings

MAX_LENGTHS = {"name": 100, "description": 300, "text": 20_000, "citation": 1000}
ABOUT_KEY = EditKey(EditKind.SETTING, "", "about")


class About(Struct, frozen=True):
    name: Annotated[str, Meta(max_length=MAX_LENGTHS["name"])] = ""
    description: Annotated[
        str, Meta(max_length=MAX_LENGTHS["description"], description="A sentence or two.")
    ] = ""
    text: Annotated[
        str, Meta(max_length=MAX_LENGTHS["text"], description="The About page, as plain text.")
    ] = ""
    citation: Annotated[
        str, Meta(max_length=MAX_LENGTHS["citation"], description="How to cite the corpus.")
    ] = ""


class CorpusTitle(NamedTuple):
    name: str = ""
    description: str = ""


def read_title(database: Database) -> CorpusTitle:
    """Cheap enough for every request. Both are empty until an admin writes them."""
    settings = read_settings(database)
    return CorpusTitle(settings.get("name", ""), settings.get("description", ""))


def read_about(database: Database) -> tuple[About, int]:
    """Also gives the number of the edit that wrote it, or 0."""
    if not database.exists():
        return About(), 0
    with database.reading() as connection:
        last = EditLog(connection).current(ABOUT_KEY)
    return (last.read(About), last.id) if last else (About(), 0)


def write_about(log: EditLog, author: str, about: About) -> int:
    title = {"name": about.name or None, "description": about.description or None}
    write_settings(log.connection, title)
    return log.append(author, ABOUT_KEY, about)
