"""The dictionary of one side: a line of TSV, or an entry of TBX, for each translation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from diglot_core.corpus import Corpus
from diglot_core.dictionary.curated import as_translations
from diglot_core.dictionary.entries import translations_of
from diglot_core.dictionary.parts_of_speech import fits_translations
from diglot_core.exports.tmx import xml_text
from diglot_core.exports.tsv import tsv_line
from diglot_core.index.documents import translation_terms
from diglot_core.index.engines.query import Terms
from diglot_core.index.fields import DOCUMENT, TranslationTerm
from diglot_core.index.pair_view import Occurrence, PairView
from diglot_core.languages.base import clip
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Document, Langs, StoredPair, Tier
from diglot_core.model.progress import Advance, Progress, silent
from diglot_core.model.schemas import Search, Translation
from diglot_core.search.conditions import Conditions
from diglot_core.search.planning import text_fetcher
from diglot_core.search.scope import SearchScope
from diglot_core.store.edits.entries import topic_of
from diglot_core.system.pacing import checkpoint
from diglot_core.terminology.selection import visible_pairs

_TBX_PARTS = {
    "NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "properNoun",
}  # fmt: skip
_OnUse = Callable[[PairView, Occurrence], None]
_Terms = dict[str, Counter[TranslationTerm]]
_Spellings = dict[str, Counter[tuple[str, str]]]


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
) -> Iterator[Definition]:
    """Yields every headword's translations, as a lookup lists them, in order of headword.

    `on_use` sees every use of a headword before the first definition is yielded.
    """
    scope = _scope(corpus, side, documents)
    start = topic_of(scope.language, "")
    curations = scope.curated.curations.by_topic
    ruled = {
        t.removeprefix(start) for t, c in curations.items() if t.startswith(start) and c.rulings
    }
    if ruled or scope.conditions:
        corpus.index.catch_up(progress)
    with progress("Counting", sum(document.pairs for document in documents), "pairs") as advance:
        terms, spellings = _count(scope, visible_pairs(corpus, documents), advance, on_use)
    for headword in sorted(terms.keys() | ruled):
        checkpoint()
        lemma, pos = next(iter(spellings[headword].most_common(1)), ((headword, "X"), 0))[0]
        translations = translations_of(
            corpus,
            scope.curated,
            side,
            headword,
            terms.get(headword, {}),
            scope.conditions.documents,
        )
        if headword not in terms:  # a phrase, or a word with no links, that editors worked on
            with suppress(QueryError):
                picked = replace(scope, search=Search(headword, headword=headword, limit=0))
                fetched = text_fetcher(picked, headword).fetch()
                lemma, translations = fetched.entry, as_translations(fetched.translations)
        if not fits_translations(pos, translations, scope.language, scope.target):
            pos = "X"
        kept = (each for each in translations if not sure_only or each.tier == Tier.SURE)
        yield from (Definition(lemma, pos, translation) for translation in kept)


def _scope(corpus: Corpus, side: int, documents: Sequence[Document]) -> SearchScope:
    ids = {document.id for document in documents}
    is_whole = ids >= {document.id for document in corpus.store.documents()}
    conditions = Conditions(None if is_whole else Terms(DOCUMENT, tuple(sorted(ids))))
    return SearchScope(corpus, corpus.languages(), side, Search("", limit=0), conditions)


def _count(
    scope: SearchScope, pairs: Iterable[StoredPair], advance: Advance, on_use: _OnUse | None
) -> tuple[_Terms, _Spellings]:
    """Counts by headword its index terms, and its lemmas with their parts of speech."""
    terms: _Terms = defaultdict(Counter)
    spellings: _Spellings = defaultdict(Counter)
    for stored in pairs:
        advance(1)
        view, translations = scope.view(stored.pair), []
        for use in view.occurrences():
            headword, _, number, is_whole, translation = use
            if on_use:
                on_use(view, use)
            if translation:
                translations.append((headword, translation))
                if is_whole:
                    token = view.here.tokens[number]
                    spellings[clip(headword)][token.lemma, token.pos] += 1
        for term in translation_terms(translations, view.other_language):
            terms[term.headword][term] += 1
    return terms, spellings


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
