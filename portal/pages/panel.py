"""What a result page needs once the corpus has editors."""

from typing import NamedTuple

from flask import g

from diglot_core.corpus import Corpus
from diglot_core.languages import language
from diglot_core.model.roles import AccountRole
from diglot_core.model.schemas import Results
from diglot_core.store.edits.entries import EntryEdits, key_of, topic_of
from portal.accounts.access import may
from portal.accounts.cookies import current_policy
from portal.pages.entries import EntryView
from portal.site import current_site


class PanelRow(NamedTuple):
    text: str
    pairs: int
    verdict: str | None
    into: str


class EditingPanel(NamedTuple):
    key: dict[str, str | int]
    """The fields that name the entry in a write, and the version that the page shows."""
    topic: str
    curation: EntryEdits
    rows: list[PanelRow]


def prepare_panel(corpus: Corpus, results: Results, entry: EntryView) -> None:
    """Puts the panel in `g`, where the macros that print an example can reach it."""
    if entry.is_merged or not current_policy().secret:
        return
    source = language(results.side)
    topic, curation = topic_of(source, entry.headword), corpus.curations.of(source, entry.headword)
    is_editor = may(AccountRole.EDITOR)
    if not is_editor:
        current_site().lookups.count(topic)
    rows = _rows(entry, curation) if is_editor else []
    key: dict[str, str | int] = {"side": results.side, "headword": entry.headword}
    g.panel = EditingPanel(key | {"seen": curation.version}, topic, curation, rows)


def _rows(entry: EntryView, curation: EntryEdits) -> list[PanelRow]:
    """The translations on the page, and then those that a verdict took off it."""
    target = language(entry.target)
    listed = {key_of(target, t.text): (t.text, t.count) for t in entry.translations}
    ruled = {key: (r.translation, 0) for key, r in curation.rulings.items() if key not in listed}
    rows = []
    for key, (text, count) in (listed | ruled).items():
        ruling = curation.rulings.get(key)
        verdict, into = (ruling.verdict, ruling.into) if ruling else (None, "")
        rows.append(PanelRow(text, count, verdict, into))
    return rows
