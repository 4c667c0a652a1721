"""The list of substitutions as the API, the page and the command line all have it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from diglot_core.model.pairs import Access, Span, StoredPair
from diglot_core.model.schemas import MAX_LIMIT, Parameters, Short
from diglot_core.simplification.cache import WordListCache
from diglot_core.simplification.counting import WordList
from diglot_core.simplification.ratings import NOISE, SYNONYMS, Basis, RatedSubstitution, rate
from diglot_core.simplification.summary import Summary, summarise
from diglot_core.system.pacing import checkpoint, expect_pairs
from diglot_core.system.quoting import quote

_AT_ONCE = 500
_SHOWN: dict[str, Callable[[RatedSubstitution], bool]] = {
    "all": lambda row: row.score != NOISE,
    "simpler": lambda row: row.score != NOISE and row.is_simpler is True,
    "other-root": lambda row: row.score != NOISE and not row.substitution.same_root,
    "confirmed": lambda row: row.score == SYNONYMS,
    "rejected": lambda row: row.score == NOISE,
}


class WordListFilter(Parameters, frozen=True):
    word: Annotated[Short, Meta(description="Only this word, or words that begin so.")] = ""
    show: Annotated[
        Literal["all", "simpler", "other-root", "confirmed", "rejected"],
        Meta(description="Which rows: all, simpler, other-root, confirmed or rejected."),
    ] = "all"
    sort: Annotated[
        Literal["likely", "count", "word"],
        Meta(description="The order: likely (synonyms first), count or word."),
    ] = "likely"


class WordListRequest(WordListFilter, frozen=True):
    start: Annotated[int, Meta(ge=0, lt=2**30, description="The `next` of the page before.")] = 0
    limit: Annotated[int, Meta(ge=0, le=MAX_LIMIT, description="Rows on a page.")] = 50


class Word(Struct, frozen=True):
    text: str
    per_million: Annotated[float, Meta(description="Of the words on both sides of the corpus.")]
    level: str


class Quoted(Struct, frozen=True):
    text: str
    span: Span


class Example(Struct, frozen=True):
    id: str
    original: Quoted
    simple: Quoted


class Row(Struct, frozen=True):
    word: Word
    replacement: Word
    count: Annotated[int, Meta(description="The pairs with this substitution.")]
    word_count: Annotated[int, Meta(description="The pairs whose original has the word.")]
    same_root: bool
    simpler: Annotated[bool | None, Meta(description="Null if nothing tells the two apart.")]
    simpler_by: Basis
    score: Annotated[int | None, Meta(description="The editors' verdict: 0, 1 or 2.")]
    both_aligners: Annotated[bool | None, Meta(description="Null until eflomal has been run.")]
    example: Annotated[Example | None, Meta(description="Null if its pair has just changed.")]


class Listing(Struct, frozen=True):
    original: Annotated[str, Meta(description="The language tag of that side.")]
    simple: str
    total: int
    next: int | None
    is_current: Annotated[bool, Meta(description="False while changed pairs are being counted.")]
    summary: Summary
    rows: list[Row]


def listing(cache: WordListCache, listed: WordList, asked: WordListRequest) -> Listing:
    langs, rows = cache.corpus.langs(), chosen(cache, listed, asked)
    end = asked.start + asked.limit
    return Listing(
        langs[cache.original],
        langs[1 - cache.original],
        len(rows),
        end if asked.limit and end < len(rows) else None,
        listed.state == cache.state(),
        summarise(rate(cache, listed), cache.statistical_list()),
        list(full_rows(cache, listed, rows[asked.start : end])),
    )


def chosen(
    cache: WordListCache, listed: WordList, asked: WordListFilter
) -> list[RatedSubstitution]:
    rows = list(filter(_SHOWN[asked.show], rate(cache, listed).rows))
    if typed := asked.word.strip():
        language = cache.corpus.languages()[cache.original]
        start, lemmas = (
            language.fold(typed),
            {language.fold(r.lemma) for r in language.readings(typed)},
        )
        rows = [
            row
            for row in rows
            if any(key in lemmas or key.startswith(start) for key in row.substitution.key)
        ]
    if asked.sort == "count":
        rows.sort(key=lambda row: -row.substitution.count)
    elif asked.sort == "word":
        rows.sort(key=lambda row: row.substitution.key[0])
    return rows


def full_rows(
    cache: WordListCache,
    listed: WordList,
    rows: Sequence[RatedSubstitution],
    *,
    open_only: bool = False,
) -> Iterator[Row]:
    """`open_only` leaves out the examples from documents that are not open."""
    expect_pairs(len(rows))
    statistical = cache.statistical_list()
    for start in range(0, len(rows), _AT_ONCE):
        batch = rows[start : start + _AT_ONCE]
        ids = [row.substitution.example for row in batch]
        found = cache.corpus.store.pairs(ids)
        pairs = {s.id: s for s in found if not open_only or s.document.access == Access.OPEN}
        quote(pairs.values())
        for row, levels, is_simpler, basis, score in batch:
            checkpoint()
            word, replacement = (
                Word(text, round(1e6 * uses / listed.words, 1), level.name if level else "")
                for text, uses, level in zip(
                    (row.word, row.replacement), row.uses, levels, strict=True
                )
            )
            yield Row(
                word,
                replacement,
                row.count,
                row.word_count,
                row.same_root,
                is_simpler,
                basis,
                score,
                row.key in statistical.keys if statistical else None,
                _example(pairs.get(row.example), row.spans, cache.original),
            )


def _example(stored: StoredPair | None, spans: tuple[Span, Span], original: int) -> Example | None:
    if stored is None or stored.pair.is_hidden:
        return None
    sides = stored.pair.sides[original], stored.pair.sides[1 - original]
    for side, span in zip(sides, spans, strict=True):
        if not any((token.start, token.end) == span for token in side.tokens):
            return None
    return Example(stored.id, Quoted(sides[0].text, spans[0]), Quoted(sides[1].text, spans[1]))
