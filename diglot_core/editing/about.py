"""An admin's change to the corpus's name and About page."""

from diglot_core.editing.merging import merge_fields
from diglot_core.model.saved import Saved, unchanged
from diglot_core.store import Database
from diglot_core.store.about import ABOUT_KEY, About, write_about
from diglot_core.store.edits.log import EditLog


def save_about(database: Database, author: str, typed: About, seen: int = 0) -> Saved:
    """`seen` is the edit that the admin's page showed. Later changes by others are kept."""
    about = About(
        name=" ".join(typed.name.split()),
        description=" ".join(typed.description.split()),
        text="\n".join(typed.text.strip().splitlines()),
        citation=" ".join(typed.citation.split()),
    )
    with database.writing() as connection:
        log = EditLog(connection)
        last = log.current(ABOUT_KEY)
        if last and last.id != seen:
            shown = [edit for edit in log.history(ABOUT_KEY) if edit.id == seen]
            about = merge_fields(shown[0].read(About) if shown else About(), about, last)
        if about == (last.read(About) if last else About()):
            return unchanged(last.id if last else 0)
        return Saved(write_about(log, author, about))
