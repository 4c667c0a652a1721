"""The home page's summary of a corpus, with words to try."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import coarse_version_of, version_of_entries
from diglot_core.dictionary.glosses import Gloss, glosses
from diglot_core.dictionary.judge import Judge
from diglot_core.dictionary.translations import TranslationStats, in_order
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import PairView, translation_terms
from diglot_core.languages.sides import original_side
from diglot_core.model.errors import QueryError, UnavailableError
from diglot_core.model.pairs import SIDES, Document, Langs, Tier
from diglot_core.model.schemas import Hit, Search
from diglot_core.search import look_up
from diglot_core.simplification.cache import word_list_cache
from diglot_core.simplification.counting import Substitution
from diglot_core.system.memo import cached_per_owner

_SAMPLE = 3000
_COMMON_WORDS = 100
_SENSES = 4
_CONTENT_WORDS = "NOUN", "VERB", "ADJ", "X"
_FUNCTION_SHARE, _LEAST_FUNCTION_USES = 0.65, 3
_WORDS_A_SIDE = 5
_EXAMPLE_TRANSLATIONS = 3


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
            likeliest = tuple(word_list_cache(corpus).for_page().substitutions[:_COMMON_WORDS])
    words, examples = _words_and_examples(corpus, version_of_entries(corpus), likeliest)
    return Overview(langs, sum(d.pairs for d in documents), documents, words, examples)


@cached_per_owner(1)
def _words_and_examples(
    corpus: Corpus, _state: str, likeliest: Sequence[Substitution]
) -> tuple[list[Gloss], list[Hit]]:
    languages = corpus.languages()
    if (original := original_side(corpus.langs())) is None:
        version = coarse_version_of(corpus)
        chosen = (glosses(corpus, languages, s, _words_to_try(corpus, version, s)) for s in SIDES)
        words = [word for side in chosen for word in side if word.translations]
    else:
        words = [w for side in (original, 1 - original) for w in _replaced(corpus, likeliest, side)]
    searches = [
        Search(
            word.text,
            side=word.lang,
            translation=translation.text,
            limit=1,
            alone=True,
            pinyin=True,
            stress=True,
        )
        for word in words[:1]
        for translation in word.translations[:_EXAMPLE_TRANSLATIONS]
    ]
    return words, [hit for search in searches for hit in look_up(corpus, search).hits]


def _replaced(corpus: Corpus, likeliest: Sequence[Substitution], side: int) -> Iterator[Gloss]:
    """Words to try in a simplified corpus, from its likeliest substitutions."""
    tag, is_original = corpus.langs()[side], side == word_list_cache(corpus).original
    pairs = [(row.word, row.replacement) for row in likeliest if not row.same_root]
    partners: dict[str, list[str]] = {}
    for word, partner in pairs if is_original else (p[::-1] for p in pairs[_WORDS_A_SIDE:]):
        partners.setdefault(word, []).append(partner)
    for word in list(partners)[:_WORDS_A_SIDE]:
        with suppress(QueryError):
            found = look_up(corpus, Search(word, side=tag, headword=word, limit=0)).translations
            if shown := tuple(t for t in found if t.text in partners[word]):
                yield Gloss(word, tag, "", shown)


@cached_per_owner(2)
def _words_to_try(corpus: Corpus, _version: str, side: int) -> list[str]:
    """Common words with varied translations. A sample of pairs keeps it quick in a large corpus."""
    languages = corpus.languages()
    target, best = languages[1 - side], EngineRequest(fields.ORIGINALS, limit=_SAMPLE)
    terms: Counter[TranslationTerm] = Counter()
    untagged: list[Counter[str]] = [Counter(), Counter()]
    inflected: set[str] = set()
    for packed_pair in corpus.store.packed_pairs(
        [pair_id for _, pair_id in corpus.engine.search(best).hits]
    ):
        view = PairView(packed_pair.opened().pair, side, languages)
        for counts, sentence in zip(untagged, (view.here, view.there), strict=True):
            counts.update(token.lemma.lower() for token in sentence.tokens if token.pos == "X")
        inflected.update(
            token.lemma
            for token in view.here.tokens
            if token.pos != "X" or token.lemma.lower() != view.here.form(token).lower()
        )
        tokens = ((view.here.tokens[number], found) for number, found in view.translations())
        content = [(token.lemma, found) for token, found in tokens if token.pos in _CONTENT_WORDS]
        terms.update(translation_terms(content, target))
    by_lemma: dict[str, Counter[TranslationTerm]] = defaultdict(Counter)
    here, there = map(_function_words, untagged)
    for term, pairs in terms.items():
        if term.headword.lower() not in here:
            by_lemma[term.headword][term] = pairs
    variety, judge = {}, Judge.of(corpus, side)
    for lemma in sorted(by_lemma, key=lambda lemma: -by_lemma[lemma].total())[:_COMMON_WORDS]:
        listed = in_order(judge.list_translations(by_lemma[lemma]))
        senses = [each for each in listed[:_SENSES] if each.tier == Tier.SURE] or listed[:1]
        # The tagger calls 到 a verb and 阿 a noun. Their translations show a preposition and names.
        is_name = target.script and any(each.text.istitle() for each in listed[:_SENSES])
        is_content = target.readings(senses[0].text)[0].pos in _CONTENT_WORDS
        if is_content and not is_name and there.isdisjoint(each.text.lower() for each in senses):
            variety[lemma] = _variety(senses, 3 if target.spaced else 1)
    # With no tagger, a word that never changes may well be a preposition or an abbreviation.
    best_first = sorted(variety, key=lambda lemma: (lemma not in inflected, -variety[lemma]))
    return best_first[:_WORDS_A_SIDE]


def _function_words(counts: Counter[str]) -> set[str]:
    """With no tagger, they are taken to be the commonest words, which make up most of any text."""
    words, left = set(), _FUNCTION_SHARE * counts.total()
    for word, count in counts.most_common():
        if left <= 0 or count < _LEAST_FUNCTION_USES:
            break
        words.add(word)
        left -= count
    return words


def _variety(senses: Sequence[TranslationStats], piece: int) -> float:
    """Scores how many further senses a word has. Translations that share letters count as one."""
    first, seen, variety = senses[0], set[str](), 0.0
    for translation in senses:
        text = translation.text
        pieces = {text[at : at + piece] for at in range(max(1, len(text) - piece + 1))}
        if seen and seen.isdisjoint(pieces):
            # A sense needs a few examples, and should not be lost beside the first.
            variety += min(translation.count, 5) * (translation.count / (first.count or 1)) ** 0.25
        seen |= pieces
    return variety
