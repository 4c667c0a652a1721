"""Turns subtitles into sentences with times, and scores candidate pairs by those times."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import regex

from diglot_core.languages import Language
from indexer.readers.scripts import space_between
from indexer.sentences.arrays import Floats, Ints
from indexer.sentences.layout import TextKind, is_chapter_number
from indexer.sentences.sentence_layout import SentenceLayout
from indexer.sentences.splitting import InputSentence, cut_to_length
from indexer.sources import Cue

_PAUSE, _SILENCE = 2.0, 6.0
"""In seconds. A pause starts a paragraph, and no sentence lasts through a silence."""
_PUNCTUATED_SHARE = 0.15
_FULL_STOP = regex.compile(r"(?<!\.)\.(?![.\d])|[。།]")
_TITLE = regex.compile(r"[\w ]{1,40}")
_SPEAKER = regex.compile(r"\n(?=[-–—] ?[^\p{Ll} ])")
_ENDED = regex.compile(r"(?r)(?<!\.)[\p{Sentence_Terminal}།][\p{Pe}\p{Pf}\"']*$")
_GOES_ON = regex.compile(r"(?:[-–—,.…]+ ?)?\p{Ll}|[\p{Pe}\p{Pf}，。！？]")
_SPEECH = regex.compile(r"[-–—]+ ?\p{Lu}|- ?\p{Han}|[“「]")
_OPENS = regex.compile(r"(?:[-–—]+ ?)?\p{Lu}|- ?\p{Han}|“(?=‘|\p{Han}{5})")

_FEWEST_ANCHORS, _NEIGHBOURS = 8, 5
_LEAST_ERROR, _MOST_ERROR = 0.4, 3.0
"""In seconds: how far the two tracks usually differ. Past the most, their times are ignored."""
_IN_TIME, _OUT_OF_TIME = 0.5, -3.0


def split_cues(cues: Sequence[Cue], language: Language) -> list[InputSentence]:
    """Joins cues into sentences. If they have no full stops, as Chinese often has none, each
    counts as a sentence, and the aligner joins those that translate one."""
    is_punctuated = sum(
        bool(_FULL_STOP.search(cue.text)) for cue in cues
    ) > _PUNCTUATED_SHARE * len(cues)
    runs: list[list[Cue]] = []
    for cue in (piece for whole in cues for piece in _by_speaker(whole, is_punctuated)):
        if not runs or not _continues(runs[-1][-1], cue, is_punctuated):
            runs.append([])
        runs[-1].append(cue)
    sentences, last = [], -_SILENCE
    for run in runs:
        # Among cues that have full stops, one that stands alone without any mark is a title.
        is_title = is_punctuated and len(run) == 1 and _TITLE.fullmatch(run[0].text)
        kind = TextKind.HEADING if is_title else TextKind.BODY
        for text, (start, end) in _sentences(run, language):
            layout = SentenceLayout(time=(start, end))
            sentences.append(InputSentence(text, start - last > _PAUSE, kind, layout))
            last = end
    return sentences


def _by_speaker(cue: Cue, is_punctuated: bool) -> Iterator[Cue]:
    """Splits a cue at the dash of each new speaker, and puts each piece on one line."""
    pieces = _SPEAKER.split(cue.text)
    shares = np.cumsum([0, *map(len, pieces)]) / sum(map(len, pieces))
    times = (cue.start + shares * (cue.end - cue.start)).tolist()
    for piece, (start, end) in zip(pieces, pairwise(times), strict=True):
        lines = piece.split("\n")
        yield replace(
            cue,
            start=start,
            end=end,
            text="".join(_spaced(lines)) if is_punctuated else " ".join(lines),
        )


def _continues(cue: Cue, after: Cue, is_punctuated: bool) -> bool:
    if after.start - cue.end > _SILENCE or is_chapter_number(cue.text):
        return False
    if cue.text[-1] in ",，、":
        return True
    if _ENDED.match(cue.text):
        return is_punctuated and _GOES_ON.match(after.text) is not None
    is_new = (_OPENS if cue.text[-1].isalnum() else _SPEECH).match(after.text)
    return is_punctuated and not is_new


def _spaced(texts: Sequence[str]) -> list[str]:
    return [text + space_between(text, after) for text, after in pairwise([*texts, ""])]


def _sentences(run: Sequence[Cue], language: Language) -> Iterator[tuple[str, tuple[float, float]]]:
    """Yields each sentence and its time. Inside a cue, time is shared out by characters."""
    pieces = _spaced([cue.text for cue in run])
    text, starts = "".join(pieces), accumulate(map(len, pieces), initial=0)
    places = [
        at
        for cue, start in zip(run, starts, strict=False)
        for at in (start, start + len(cue.text) - 0.5)
    ]
    times = [time for cue in run for time in (cue.start, cue.end)]

    def time_at(place: float) -> float:
        near = slice(max(bisect(places, place) - 1, 0), bisect(places, place) + 1)
        return float(np.interp(place, places[near], times[near]))

    at = 0
    for start, end in language.split(text):
        for piece in cut_to_length(text[start:end], language):
            at = text.index(piece, at) + len(piece)
            yield piece, (time_at(at - len(piece)), time_at(at - 0.5))


def time_scores(
    left: Sequence[InputSentence], right: Sequence[InputSentence], candidates: Ints, probs: Floats
) -> Floats | float:
    """Penalises pairs that are spoken at different times.

    The tracks' rate and offset are estimated from a first alignment by text. The offset is local,
    since one version of a film may have scenes or breaks that the other lacks.
    """
    is_anchor = probs > 0.8
    if not (left[0].layout.time and right[0].layout.time) or is_anchor.sum() < _FEWEST_ANCHORS:
        return 0.0
    ours, theirs = (
        np.array([s.layout.time for s in side])[
            np.column_stack([candidates[:, n], candidates[:, n + 2] - 1]), [0, 1]
        ]
        for n, side in enumerate((left, right))
    )
    here, there = ours[is_anchor, 0], theirs[is_anchor, 0]
    apart = _FEWEST_ANCHORS // 2
    rate = np.median((there[apart:] - there[:-apart]) / (here[apart:] - here[:-apart]).clip(1e-3))
    padded = np.pad(there - rate * here, _NEIGHBOURS, "reflect")
    offsets = np.median(
        np.lib.stride_tricks.sliding_window_view(padded, 2 * _NEIGHBOURS + 1), axis=1
    )
    errors = np.abs(theirs - rate * ours - np.interp(ours, here, offsets))
    usual = max(float(np.quantile(errors[is_anchor], 0.75)), _LEAST_ERROR)
    if usual > _MOST_ERROR:
        return 0.0
    scores = np.maximum(_IN_TIME - 1.5 * np.log1p(np.square(errors / usual / 2)), _OUT_OF_TIME)
    return np.asarray(scores.mean(1))
