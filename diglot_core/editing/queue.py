"""What to work on next: translations to score, and pairs that may be wrongly paired."""

import math
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import coarse_version_of
from diglot_core.dictionary.vocabulary import Vocabulary
from diglot_core.editing.entries import is_open_to
from diglot_core.index.engines.base import EngineRequest, SortKey
from diglot_core.index.engines.query import AllOf
from diglot_core.index.grades import DOUBTFUL_RANK
from diglot_core.languages.sides import original_side
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import SIDES, StoredPair, Tier
from diglot_core.model.schemas import Results, Translation
from diglot_core.search import Search, look_up
from diglot_core.simplification.cache import word_list_cache
from diglot_core.store.edits.entries import key_of, topic_of
from diglot_core.store.lookup_counts import most_looked_up
from diglot_core.system.memo import cached_per_owner

_HEADWORDS = 3000
"""How many of each side's commonest headwords are queued, besides those that are looked up."""
_COMPARED = 12
_TRANSLATIONS = 12
_CONTENT_WORDS = "NOUN", "VERB", "ADJ", "ADV", "X"


class ScoringTask(NamedTuple):
    lang: str
    headword: str
    translation: str


def next_task(corpus: Corpus, editor: str, skipped: Collection[str] = ()) -> ScoringTask | None:
    """Picks a translation to score, half-scored first. `skipped` has "headword translation"."""
    waiting = _half_scored(corpus, editor)
    if is_one_language := original_side(corpus.langs()) is not None:
        fold = corpus.languages()[0].fold
        different = (task for task in waiting if task.headword != fold(task.translation))
        waiting = chain(different, _substitutions(corpus, editor))
    task = next((t for t in waiting if f"{t.headword} {t.translation}" not in skipped), None)
    if task or is_one_language:
        return task
    offers = islice(filter(None, _open_translations(corpus, editor, skipped)), _COMPARED)
    return max((offer for group in offers for offer in group), default=(0, None))[1]


def examples_of(corpus: Corpus, task: ScoringTask, most: int) -> Results | None:
    """Looks up a task's examples. None if its headword reads as query syntax."""
    lang, word, translation = task
    try:
        return look_up(
            corpus, Search(word, side=lang, headword=word, translation=translation, limit=most)
        )
    except QueryError:
        return None


def doubtful_pairs(corpus: Corpus, most: int) -> list[StoredPair]:
    request = EngineRequest(AllOf(), after=SortKey(0, DOUBTFUL_RANK - 1), limit=20 * most)
    stored = corpus.store.pairs([pair_id for _, pair_id in corpus.engine.search(request).hits])
    return sorted(stored, key=lambda each: each.pair.confidence)[:most]


def _half_scored(corpus: Corpus, editor: str) -> Iterator[ScoringTask]:
    langs = corpus.langs()
    for topic, curation in corpus.curations.refreshed().by_topic.items():
        lang, _, headword = topic.partition(" ")
        for key, by_editor in curation.scores.items():
            if lang in langs and is_open_to(curation, key, editor):
                yield ScoringTask(lang, headword, next(iter(by_editor.values())).translation)


def _substitutions(corpus: Corpus, editor: str) -> Iterator[ScoringTask]:
    """Tasks in a simplified corpus: its substitutions, the likeliest synonyms first."""
    cache, curations = word_list_cache(corpus), corpus.curations
    original, simple = (corpus.languages()[side] for side in (cache.original, 1 - cache.original))
    for row in cache.for_page().substitutions:
        word, replacement = key_of(original, row.word), key_of(simple, row.replacement)
        is_settled = word in curations.of(simple, replacement).rulings
        if not is_settled and is_open_to(curations.of(original, word), replacement, editor):
            yield ScoringTask(original.tag, word, row.replacement)


def _open_translations(
    corpus: Corpus, editor: str, skipped: Collection[str]
) -> Iterator[list[tuple[float, ScoringTask]]]:
    """For each headword, most looked-up first: its unscored translations and their priority."""
    languages, state = corpus.languages(), corpus.columns.checkpoint()
    sides = {languages[side].tag: side for side in SIDES}
    demand = most_looked_up(corpus.store.database, _HEADWORDS)
    for topic in dict.fromkeys([*demand, *_common_topics(corpus, coarse_version_of(corpus))]):
        lang, _, headword = topic.partition(" ")
        if lang not in sides:
            continue
        side, wanted = sides[lang], 1 + demand.get(topic, 0)
        curation = corpus.curations.of(languages[side], headword)
        yield [
            (wanted * math.log1p(t.count) * _priority(t), ScoringTask(lang, headword, t.text))
            for t in _translations(corpus, state, lang, headword)
            if is_open_to(curation, key_of(languages[1 - side], t.text), editor)
            and f"{headword} {t.text}" not in skipped
        ]


def _priority(translation: Translation) -> int:
    return 1 if translation.tier == Tier.SURE else 3


@cached_per_owner(1)
def _common_topics(corpus: Corpus, _version: str) -> list[str]:
    ranked = []
    for side, language in enumerate(corpus.languages()):
        for rank, headword in enumerate(Vocabulary(corpus, side).linked_headwords(_HEADWORDS)):
            if language.readings(headword)[0].pos in _CONTENT_WORDS:
                ranked.append((rank, topic_of(language, headword)))
    return [topic for _, topic in sorted(ranked)]


@lru_cache(4 * _HEADWORDS)
def _translations(
    corpus: Corpus, _state: str | None, lang: str, headword: str
) -> list[Translation]:
    """A headword's commonest translations. Verdicts only remove tasks, so it stays valid."""
    results = examples_of(corpus, ScoringTask(lang, headword, ""), 0)
    found = results.translations if results else []
    return sorted(found, key=lambda translation: -translation.count)[:_TRANSLATIONS]
