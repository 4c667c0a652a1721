"""The corpora that a request may see, and one query put to all of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Annotated

from flask import request
from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.glosses import Gloss
from diglot_core.dictionary.suggestions import MOST_SUGGESTIONS, suggest
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.languages.letters import own_letters
from diglot_core.languages.tibetan.wylie import has_wylie
from diglot_core.model.errors import DiglotError, QueryError, UnavailableError
from diglot_core.model.pairs import Langs, Tier
from diglot_core.model.schemas import Search, Short, Translation, TypedQuery
from diglot_core.public_corpus import public_part
from diglot_core.query import parse_query
from diglot_core.search import look_up
from diglot_core.store.about import read_title
from diglot_core.system.memo import cached_per_owner
from diglot_core.system.pacing import checkpoint, mark_costly
from portal.accounts.access import has_full_access
from portal.library.sites import current_library
from portal.localisation import translated

_MOST_TRANSLATIONS = 5
_LATIN = re.compile(r"\W*[a-zāáǎàēéěèōóǒò]", re.IGNORECASE)


class CorpusSummary(Struct, frozen=True):
    name: Annotated[str, Meta(description="Its part of the address.")]
    url: str
    title: str
    description: str
    langs: Annotated[Langs | None, Meta(description="None while it is empty.")]
    pairs: int
    documents: int
    private: bool


class LibraryQuery(TypedQuery, frozen=True):
    headword: Short = ""


class CorpusResult(Struct, frozen=True):
    corpus: CorpusSummary
    total: Annotated[int | None, Meta(description="As its own search gives. None on a problem.")]
    side: str = ""
    translations: Annotated[list[Translation], Meta(description="The first few.")] = []
    problem: str = ""


def visible_corpora() -> Iterator[tuple[CorpusSummary, Corpus]]:
    """Each as this request may see it. One whose store cannot be read is left out."""
    for name, site in current_library().sites().items():
        with suppress(DiglotError):
            is_whole, private = has_full_access(site.corpus), site.corpus.policy().private
            if is_whole or not private:
                corpus = site.corpus if is_whole else public_part(site.corpus)
                yield _summary(name, corpus, private), corpus


def _summary(name: str, corpus: Corpus, private: bool) -> CorpusSummary:
    store, url = corpus.store, f"{request.script_root}/{name}/"
    (title, description), sizes = read_title(store.database), _sizes(corpus, store.last_change())
    return CorpusSummary(name, url, title or name, description, store.langs(), *sizes, private)


@cached_per_owner(1)
def _sizes(corpus: Corpus, _version: object) -> tuple[int, int]:
    documents = corpus.store.documents()
    return sum(document.pairs for document in documents), len(documents)


def search_all(query: LibraryQuery) -> list[CorpusResult]:
    """Asks the corpora that have the query's language. The most hits come first."""
    mark_costly()
    search = Search(query.q, side=query.side, headword=query.headword, limit=0)
    results = [
        result
        for summary, corpus in _searchable(query)
        if (result := _result(summary, corpus, search)).total or _holds(corpus.langs(), query)
    ]
    return sorted(results, key=lambda result: -(result.total or 0))


def suggest_all(query: TypedQuery) -> list[Gloss]:
    lists = []
    for _, corpus in sorted(_searchable(query), key=lambda each: -each[0].pairs):
        with suppress(QueryError, UnavailableError):
            lists.append(suggest(corpus, query))
    words: dict[tuple[str, str], Gloss] = {}
    for word in filter(None, chain.from_iterable(zip_longest(*lists))):
        words.setdefault((word.text, word.lang), word)
    return list(words.values())[:MOST_SUGGESTIONS]


def _searchable(query: TypedQuery) -> list[tuple[CorpusSummary, Corpus]]:
    """Those that hold the query's language, or for which it may be pinyin or Wylie."""
    may_be_transcribed = not query.side and _LATIN.match(query.q)
    return [
        (summary, corpus)
        for summary, corpus in visible_corpora()
        if summary.langs
        if _holds(summary.langs, query)
        or (may_be_transcribed and any(has_pinyin(x) or has_wylie(x) for x in corpus.languages()))
    ]


def _holds(langs: Langs, query: TypedQuery) -> bool:
    if side := query.side.strip().lower():
        return side in langs
    words = query.q
    with suppress(QueryError):  # each corpus then gives the reason
        words = parse_query(query.q, "simple").head.words
    scripts = map(own_letters, langs)
    return not any(map(str.isalpha, words)) or any(not own or own.search(words) for own in scripts)


def _result(summary: CorpusSummary, corpus: Corpus, search: Search) -> CorpusResult:
    checkpoint()
    try:
        found = look_up(corpus, search)
    except (QueryError, UnavailableError) as error:
        return CorpusResult(summary, None, problem=translated(error))
    sure = [each for each in found.translations if each.tier == Tier.SURE]
    best = sure[:_MOST_TRANSLATIONS] or found.translations[:1]
    return CorpusResult(summary, found.total, found.side, best)
