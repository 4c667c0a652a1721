"""What a corpus holds, and the words that show it at its best."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from corpus.corpus import Corpus
from corpus.dictionary.renderings import View
from corpus.dictionary.translations import Listed, in_order, list_translations
from corpus.engines.base import Request
from corpus.errors import QueryError, UnavailableError
from corpus.index import fields
from corpus.index.entries import rendering_terms
from corpus.index.fields import RenderingTerm
from corpus.lookup import look_up
from corpus.lookup.caching import era_of, state_of
from corpus.lookup.glosses import Gloss, glosses
from corpus.lookup.sides import original_side
from corpus.shapes import Hit, Search
from corpus.types import SIDES, Document, Langs, Tier
from corpus.wordlist.counting import Substitution
from corpus.wordlist.keeping import keeper_of

_SAMPLE = 3000
_COMMON_WORDS = 100
_SENSES = 4
_CONTENT_WORDS = "NOUN", "VERB", "ADJ", "X"
_WORDS_A_SIDE = 5
_SPECIMEN_SENSES = 3


class Overview(Struct, frozen=True):
    langs: Langs
    pairs: int
    documents: Annotated[list[Document], Meta(description="Largest first.")]
    words: Annotated[list[Gloss], Meta(description="Common words with several sure translations.")]
    examples: Annotated[list[Hit], Meta(description="Of the first word, one a translation.")]


def overview(corpus: Corpus) -> Overview:
    langs = corpus.langs()
    documents = sorted(corpus.store.documents(), key=lambda document: -document.pairs)
    likeliest: tuple[Substitution, ...] = ()
    if original_side(langs) is not None:
        with suppress(UnavailableError):  # the first count of a large corpus
            likeliest = tuple(keeper_of(corpus).at_hand().substitutions[:_COMMON_WORDS])
    words, examples = _showcase(corpus, state_of(corpus), likeliest)
    return Overview(langs, sum(d.pairs for d in documents), documents, words, examples)


@lru_cache(4)
def _showcase(
    corpus: Corpus, _state: str, likeliest: Sequence[Substitution]
) -> tuple[list[Gloss], list[Hit]]:
    languages = corpus.languages()
    if (original := original_side(corpus.langs())) is None:
        era = era_of(corpus)
        chosen = (glosses(corpus, languages, s, _words_to_try(corpus, era, s)) for s in SIDES)
        words = [word for side in chosen for word in side if word.translations]
    else:
        words = [w for side in (original, 1 - original) for w in _replaced(corpus, likeliest, side)]
    searches = [
        Search(word.text, side=word.lang, translation=translation.text, limit=1, pinyin=True)
        for word in words[:1]
        for translation in word.translations[:_SPECIMEN_SENSES]
    ]
    return words, [hit for search in searches for hit in look_up(corpus, search).hits]


def _replaced(corpus: Corpus, likeliest: Sequence[Substitution], side: int) -> Iterator[Gloss]:
    """Words of the likeliest substitutions. The two sides show different ones."""
    tag, is_original = corpus.langs()[side], side == keeper_of(corpus).original
    pairs = [(row.word, row.replacement) for row in likeliest if not row.same_root]
    partners: dict[str, list[str]] = {}
    for word, partner in pairs if is_original else (p[::-1] for p in pairs[_WORDS_A_SIDE:]):
        partners.setdefault(word, []).append(partner)
    for word in list(partners)[:_WORDS_A_SIDE]:
        with suppress(QueryError):
            found = look_up(corpus, Search(word, side=tag, headword=word, limit=0)).translations
            if shown := tuple(t for t in found if t.text in partners[word]):
                yield Gloss(word, tag, "", shown)


@lru_cache(4)
def _words_to_try(corpus: Corpus, _era: str, side: int) -> list[str]:
    """Chosen from the best examples, so that it takes no longer in a large corpus."""
    languages = corpus.languages()
    target, best = languages[1 - side], Request(fields.ORIGINALS, limit=_SAMPLE)
    terms: Counter[RenderingTerm] = Counter()
    for sealed in corpus.store.sealed([pair_id for _, pair_id in corpus.engine.search(best).hits]):
        view = View(sealed.opened().pair, side, languages)
        tokens = ((view.here.tokens[number], found) for number, found in view.renderings())
        content = [(token.lemma, found) for token, found in tokens if token.pos in _CONTENT_WORDS]
        terms.update(rendering_terms(content, target))
    by_lemma: dict[str, Counter[RenderingTerm]] = defaultdict(Counter)
    for term, pairs in terms.items():
        by_lemma[term.headword][term] = pairs
    variety = {}
    for lemma in sorted(by_lemma, key=lambda lemma: -by_lemma[lemma].total())[:_COMMON_WORDS]:
        listed = in_order(list_translations(by_lemma[lemma], target))
        senses = [each for each in listed[:_SENSES] if each.tier == Tier.SURE] or listed[:1]
        # The tagger calls 到 a verb and 阿 a noun. Their translations show a preposition and names.
        is_name = target.script and any(each.text.istitle() for each in listed[:_SENSES])
        if not is_name and target.readings(senses[0].text)[0].pos in _CONTENT_WORDS:
            variety[lemma] = _variety(senses, 3 if target.spaced else 1)
    return sorted(variety, key=lambda lemma: -variety[lemma])[:_WORDS_A_SIDE]


def _variety(senses: Sequence[Listed], piece: int) -> float:
    """Its senses after the first. Translations that share a piece are likely to be one sense."""
    first, seen, variety = senses[0], set[str](), 0.0
    for translation in senses:
        text = translation.text
        pieces = {text[at : at + piece] for at in range(max(1, len(text) - piece + 1))}
        if seen and seen.isdisjoint(pieces):
            # A sense needs a few examples, and should not be lost beside the first.
            variety += min(translation.count, 5) * (translation.count / (first.count or 1)) ** 0.25
        seen |= pieces
    return variety
