"""The terms of a document or any filter, each with its translations there."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import version_of_entries
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Document, Tier
from diglot_core.model.schemas import Translation
from diglot_core.search import look_up
from diglot_core.system.pacing import checkpoint, mark_costly
from diglot_core.terminology.counting import TermCandidate, ranked_terms
from diglot_core.terminology.selection import Selection

MOST_TERMS = 1000
_MOST_TRANSLATIONS = 4
_LEAST_AGREEMENT = 0.25
"""The share of a term's pairs that its first translation has. Chance neighbours have less."""


class TermsRequest(Selection, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=MOST_TERMS, description="Terms.")] = 100


class Term(Struct, frozen=True):
    text: str
    count: Annotated[int, Meta(description="Pairs: the total of a search with the same filters.")]
    keyness: Annotated[float, Meta(description="How many times commoner it is than elsewhere.")]
    translations: Annotated[list[Translation], Meta(description="The commonest there first.")]


class TermList(Struct, frozen=True):
    side: str
    target: str
    terms: list[Term]


def list_terms(corpus: Corpus, request: TermsRequest) -> TermList:
    documents = tuple(request.documents(corpus))
    mark_costly()
    return _listed(corpus, version_of_entries(corpus), request, documents)


@lru_cache(16)
def _listed(
    corpus: Corpus, _version: str, request: TermsRequest, documents: tuple[Document, ...]
) -> TermList:
    side, langs = request.source_side(corpus), corpus.langs()
    terms = _translated(corpus, request, langs[side], ranked_terms(corpus, side, documents))
    return TermList(langs[side], langs[1 - side], list(islice(terms, request.limit)))


def _translated(
    corpus: Corpus, selection: Selection, lang: str, candidates: list[TermCandidate]
) -> Iterator[Term]:
    """Looks each one up, so that counts, tiers and editors' verdicts are those of its own page."""
    seen = set()
    for candidate in candidates:
        checkpoint()
        try:
            results = look_up(corpus, selection.search(candidate.text, lang))
        except QueryError:
            continue
        whole = [each for each in results.translations if "…" not in each.text]
        whole.sort(key=lambda each: (each.tier != Tier.SURE, -each.count))
        if whole and _is_settled(whole[0], results.total) and candidate.text not in seen:
            seen.add(candidate.text)
            others = [each for each in whole[1:] if each.tier == Tier.SURE or each.count > 1]
            translations = [whole[0], *others][:_MOST_TRANSLATIONS]
            yield Term(candidate.text, results.total, round(candidate.keyness, 1), translations)


def _is_settled(first: Translation, pairs: int) -> bool:
    is_agreed = first.count >= max(2, _LEAST_AGREEMENT * pairs)
    return first.tier == Tier.SURE and (is_agreed or first.checked)
