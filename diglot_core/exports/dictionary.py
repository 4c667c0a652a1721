"""The dictionary of one side: a line of TSV, or an entry of TBX, for each translation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np

from diglot_core.corpus import Corpus
from diglot_core.dictionary.curated import as_translations
from diglot_core.dictionary.entries import translations_of
from diglot_core.dictionary.parts_of_speech import fits_translations
from diglot_core.exports.tmx import xml_text
from diglot_core.exports.tsv import tsv_line
from diglot_core.index.columns.chunks import token_type
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.columns.terms import HeadwordTerms
from diglot_core.index.engines.query import Terms
from diglot_core.index.fields import DOCUMENT
from diglot_core.index.pair_view import Occurrence, PairView
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Document, Langs, Tier
from diglot_core.model.progress import Progress, silent
from diglot_core.model.schemas import Search, Translation
from diglot_core.model.settings import Settings
from diglot_core.search.conditions import Conditions
from diglot_core.search.planning import text_fetcher
from diglot_core.search.scope import SearchScope
from diglot_core.store.edits.entries import topic_of
from diglot_core.system.pacing import checkpoint
from diglot_core.system.pool import in_processes
from diglot_core.terminology.selection import visible_pairs

_TBX_PARTS = {
    "NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "properNoun",
}  # fmt: skip
_OnUse = Callable[[PairView, Occurrence], None]
_Entry = tuple[str, str, list[Translation]]
"""A headword's lemma, part of speech and translations."""
_PARALLEL_FROM = 100_000
"""Headwords. Fewer are listed in about the time that a pool needs to start."""
_BATCH = 1000
"""Headwords that are counted and judged at once."""


class Definition(NamedTuple):
    headword: str
    pos: str
    translation: Translation


def definitions(
    corpus: Corpus,
    side: int,
    documents: Sequence[Document],
    progress: Progress = silent,
    on_use: _OnUse | None = None,
    *,
    sure_only: bool = False,
    parallel: bool = False,
) -> Iterator[Definition]:
    """Yields every headword's translations, as a lookup lists them, in order of headword.

    `on_use` sees every use of a headword before the first definition is yielded.
    `parallel` lets a large dictionary use every core, so it is for a command.
    """
    corpus.index.catch_up(progress)
    scope, columns = _scope(corpus, side, documents), corpus.columns.snapshot()
    if on_use:
        _show_uses(scope, documents, progress, on_use)
    headwords = sorted({*_linked_headwords(columns, side), *_ruled(scope)} - {""})
    batches = [headwords[at : at + _BATCH] for at in range(0, len(headwords), _BATCH)]
    lister: AbstractContextManager[Callable[[list[list[str]]], Iterator[list[_Entry]]]]
    if parallel and len(headwords) >= _PARALLEL_FROM:
        lister = in_processes(partial(_prepare, corpus.settings, side, documents))
    else:
        lister = nullcontext(partial(map, _EntryLister(scope)))
    with lister as listed, progress("Listing", len(headwords), "words") as advance:
        for batch, entries in zip(batches, listed(batches), strict=True):
            checkpoint()
            for lemma, pos, translations in entries:
                for each in translations:
                    if not sure_only or each.tier == Tier.SURE:
                        yield Definition(lemma, pos, each)
            advance(len(batch))


def _prepare(settings: Settings, side: int, documents: Sequence[Document]) -> "_EntryLister":
    return _EntryLister(_scope(Corpus(settings), side, documents))


class _EntryLister:
    def __init__(self, scope: SearchScope) -> None:
        self._scope, self._ruled, chosen = scope, _ruled(scope), scope.conditions.documents
        self._columns = columns = scope.corpus.columns.snapshot()
        self._allowed = columns.paired & columns.in_documents(chosen.terms) if chosen else None

    def __call__(self, headwords: list[str]) -> list[_Entry]:
        languages = self._scope.language, self._scope.target
        return [
            (lemma, pos if fits_translations(pos, translations, *languages) else "X", translations)
            for lemma, pos, translations in self._entries(headwords)
        ]

    def _entries(self, headwords: list[str]) -> Iterator[_Entry]:
        scope, documents = self._scope, self._scope.conditions.documents
        counted = HeadwordTerms(self._columns, scope.side, headwords, self._allowed)
        terms = dict(zip(headwords, counted.translations(), strict=True))
        everywhere = {h: own for h, own in terms.items() if own}
        if documents:
            whole = HeadwordTerms(self._columns, scope.side, list(everywhere)).translations()
            everywhere = dict(zip(everywhere, whole, strict=True))
        within = (documents, terms) if documents else None
        listed = translations_of(scope.corpus, scope.curated, everywhere, within)
        spellings: dict[int, dict[tuple[str, str], int]] = defaultdict(dict)
        for number, written, uses in counted.linked_types():
            own, spelling = spellings[number], token_type(written)[1:3]
            own[spelling] = own.get(spelling, 0) + uses
        for number, headword in enumerate(headwords):
            own = spellings.get(number) or {(headword, "X"): 0}
            lemma, pos = max(sorted(own), key=own.__getitem__)
            if headword in listed:
                yield lemma, pos, listed[headword]
            elif headword in self._ruled:  # a phrase, or a word with no links
                yield _edited_entry(scope, headword)


def _linked_headwords(columns: Snapshot, side: int) -> Iterator[str]:
    table, linked = columns.table(f"token{side}.headwords"), f"token{side}.headwords.linked"
    for ids in table.in_parts():
        yield from table.strings(np.sort(table.groups(ids[columns[linked][ids] > 0])[0]))


def _ruled(scope: SearchScope) -> set[str]:
    """The headwords that have editors' verdicts."""
    start, edits = topic_of(scope.language, ""), scope.curated.curations.by_topic
    return {
        t.removeprefix(start) for t, own in edits.items() if t.startswith(start) and own.rulings
    }


def _edited_entry(scope: SearchScope, headword: str) -> _Entry:
    try:
        picked = replace(scope, search=Search(headword, headword=headword, limit=0))
        fetched = text_fetcher(picked, headword).fetch()
    except QueryError:
        return headword, "X", as_translations(scope.curated.listing({}, [headword]))
    return fetched.entry, "X", as_translations(fetched.translations)


def _show_uses(
    scope: SearchScope, documents: Sequence[Document], progress: Progress, on_use: _OnUse
) -> None:
    with progress("Reading", sum(document.pairs for document in documents), "pairs") as advance:
        for stored in visible_pairs(scope.corpus, documents):
            advance(1)
            view = scope.view(stored.pair)
            for use in view.occurrences():
                on_use(view, use)


def _scope(corpus: Corpus, side: int, documents: Sequence[Document]) -> SearchScope:
    ids = {document.id for document in documents}
    is_whole = ids >= {document.id for document in corpus.store.documents()}
    conditions = Conditions(None if is_whole else Terms(DOCUMENT, tuple(sorted(ids))))
    return SearchScope(corpus, corpus.languages(), side, Search("", limit=0), conditions)


def write_tsv(langs: Langs, entries: Iterable[Definition]) -> Iterator[str]:
    yield tsv_line([*langs, "pos", "tier", "pairs"])
    for headword, pos, translation in entries:
        yield tsv_line([headword, translation.text, pos, translation.tier, str(translation.count)])


def write_tbx(langs: Langs, entries: Iterable[Definition]) -> Iterator[str]:
    """TBX 2008, the version that translators' tools read most widely."""
    source, target = map(quoteattr, langs)
    yield (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX" xml:lang={source}>\n'
        "<martifHeader><fileDesc><sourceDesc><p>Made by Diglot from a parallel corpus.</p>"
        "</sourceDesc></fileDesc></martifHeader>\n<text><body>\n"
    )
    for number, (headword, pos, translation) in enumerate(entries, start=1):
        yield (
            f'<termEntry id="e{number}">\n'
            f"  <note>{translation.tier}; pairs: {translation.count}</note>\n"
            f"  <langSet xml:lang={source}><tig><term>{xml_text(headword)}</term>"
            f'<termNote type="partOfSpeech">{_TBX_PARTS.get(pos, "other")}</termNote>'
            "</tig></langSet>\n"
            f"  <langSet xml:lang={target}><tig><term>{xml_text(translation.text)}</term>"
            "</tig></langSet>\n</termEntry>\n"
        )
    yield "</body></text>\n</martif>\n"


FORMATS: dict[str, Callable[[Langs, Iterable[Definition]], Iterator[str]]] = {
    "tsv": write_tsv,
    "tbx": write_tbx,
}
