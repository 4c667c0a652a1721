"""Finds editors' work on translations that a realignment has changed, and lists it for review."""

from collections.abc import Iterator
from contextlib import contextmanager

from diglot_core.corpus import Corpus
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import SIDES
from diglot_core.store.edits.entries import key_of, topic_of
from diglot_core.store.edits.log import Edit, EditKey, EditKind, EditLog

_Subject = tuple[str, str]
"""A headword's topic and a translation's key. The key is empty for the headword itself."""


@contextmanager
def listing_outdated_edits(corpus: Corpus) -> Iterator[None]:
    """Marks each verdict or note whose words had examples before the block, and none after it."""
    before = _with_examples(corpus, set(_entry_edits(corpus)), any_case=True)
    try:
        yield
    finally:
        lost, edits = before - _with_examples(corpus, before, any_case=False), _entry_edits(corpus)
        for subject in sorted(lost.intersection(edits)):
            key = EditKey(EditKind.OUTDATED, subject[0], str(edits[subject].id))
            with corpus.store.database.writing() as connection:
                EditLog(connection).append("", key, {"text": subject[1]})


def _entry_edits(corpus: Corpus) -> dict[_Subject, Edit]:
    found: dict[_Subject, Edit] = {}
    for topic, entry in corpus.curations.refreshed().by_topic.items():
        found |= {(topic, key): edit for key in entry.rulings if (edit := entry.source_of(key))}
        for edit in entry.edits.values():
            if edit.key.kind == EditKind.NOTE and edit.value:
                found[topic, ""] = edit
    return found


def _with_examples(corpus: Corpus, subjects: set[_Subject], *, any_case: bool) -> set[_Subject]:
    """With `any_case`, Роза counts for роза too: the two may have been one entry."""
    languages, store, found = corpus.languages(), corpus.store, set[_Subject]()
    pairs = store.every_pair(store.documents() if subjects else [])
    for view in (PairView(stored.pair, side, languages) for stored in pairs for side in SIDES):
        for headword, *_, translation in view.occurrences():
            key = key_of(view.other_language, translation.text) if translation else ""
            for word in {headword, view.language.fold(headword) if any_case else headword}:
                topic = topic_of(view.language, word)
                found |= subjects & {(topic, key), (topic, "")}
    return found
