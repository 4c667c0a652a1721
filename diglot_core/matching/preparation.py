"""Collects the matches and terms of a whole text, and counts its segments by match band."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from diglot_core.corpus import Corpus
from diglot_core.languages import Language
from diglot_core.matching.scoring import LEAST_SCORE, SentenceScorer
from diglot_core.matching.similar import USUAL_MATCHES, nearest, source_side
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs, StoredPair, primary
from diglot_core.model.progress import Progress, silent
from diglot_core.model.schemas import MAX_CONTEXT
from diglot_core.search.sentences import PastedText
from diglot_core.store.database import checking_once
from diglot_core.terminology.known import KnownTerm, known_terms

REPETITIONS, NO_MATCH = "repetitions", "no match"
_BANDS = {100: "100%", 95: "95-99%", 85: "85-94%", 75: "75-84%", LEAST_SCORE: "60-74%", 0: NO_MATCH}
"""By the lowest score in each."""


class SourceText(NamedTuple):
    parts: Sequence[str]
    """Paragraphs, or the segments that the translator's tool has made."""
    lang: str = ""
    is_segmented: bool = False


@dataclass
class MatchBand:
    name: str
    segments: int = 0
    words: int = 0
    """Or Chinese characters, or Tibetan syllables."""


@dataclass
class Preparation:
    side: int
    langs: Langs
    """The corpus's, in its own order."""
    bands: dict[str, MatchBand]
    matches: dict[str, StoredPair] = field(default_factory=dict)
    terms: dict[str, KnownTerm] = field(default_factory=dict)


def prepare(
    corpus: Corpus, source: SourceText, lang: str, most: int, progress: Progress = silent
) -> Preparation:
    """`lang` overrides the file's language. More than `most` segments are refused."""
    side = _side_of(corpus, source, lang)
    language = corpus.languages()[side]
    segments = _segments(language, source, most)
    bands = {name: MatchBand(name) for name in (REPETITIONS, *_BANDS.values())}
    prepared, seen = Preparation(side, corpus.langs(), bands), set[str]()
    with progress("Matching", len(segments), "segments") as advance:
        for text in segments:
            scorer = SentenceScorer(language, text)
            band = bands[REPETITIONS if text in seen else _collect(corpus, scorer, prepared)]
            band.segments += 1
            band.words += len(scorer)
            seen.add(text)
            advance(1)
    return prepared


def _side_of(corpus: Corpus, source: SourceText, lang: str) -> int:
    langs = corpus.langs()
    if source.lang and not lang:
        fitting = [tag for tag in langs if primary(tag) == primary(source.lang)]
        if not fitting:
            raise InputError(
                "The file's source language is %(lang)s, and the corpus has %(langs)s.",
                lang=source.lang,
                langs=", ".join(langs),
            )
        lang = fitting[0] if len(fitting) == 1 else ""
    start = " ".join(" ".join(source.parts).split()[:200])[:MAX_CONTEXT]
    return source_side(corpus, PastedText(start, lang))[1]


def _segments(language: Language, source: SourceText, most: int) -> list[str]:
    segments: list[str] = []
    for part in filter(None, map(str.strip, source.parts)):
        is_whole = source.is_segmented and len(part) <= MAX_CONTEXT
        segments += [part] if is_whole else [part[a:b] for a, b in language.split(part)]
        if len(segments) > most:
            raise InputError("The file has over %(most)s segments. Split it into parts.", most=most)
    if not segments:
        raise InputError("The file has no text to translate.")
    return segments


@checking_once()
def _collect(corpus: Corpus, scorer: SentenceScorer, prepared: Preparation) -> str:
    """Adds a segment's matches and terms, and returns its band."""
    if len(scorer.sentence.text) > MAX_CONTEXT:
        return NO_MATCH
    found = [each for each in nearest(corpus, prepared.side, scorer) if not each.is_doubtful]
    prepared.matches |= {each.stored.id: each.stored for each in found[:USUAL_MATCHES]}
    prepared.terms |= {t.text: t for t in known_terms(corpus, prepared.side, scorer.sentence)}
    best = found[0].diff.score if found else 0
    return next(name for least, name in _BANDS.items() if best >= least)
