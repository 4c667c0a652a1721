"""Adapts the judge to one corpus, from its editors' verdicts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diglot_core.corpus import Corpus
from diglot_core.dictionary.evidence import Rows
from diglot_core.dictionary.judge import OWN, Judge, stored_judges
from diglot_core.dictionary.network import CLASSES, shipped_network
from diglot_core.dictionary.term_stats import TermStatsReader
from diglot_core.dictionary.translations import group_terms
from diglot_core.model.errors import InputError
from diglot_core.store.edits.entries import BY_SCORE, topic_of

LEAST_VERDICTS, _FOLDS = 50, 5
_UNRULED = -1
_UNRULED_WEIGHT = 0.2
"""Editors rule mostly on the judge's mistakes. What they left alone in the same entries counts a
little as right, or else the judge would learn to doubt everything."""


class Retrained(NamedTuple):
    verdicts: int
    before: float
    after: float
    """The shares of verdicts that the judge agrees with, on headwords that it did not learn."""

    @property
    def is_kept(self) -> bool:
        return self.after > self.before


def retrain_judge(corpus: Corpus) -> Retrained:
    """Always starts from the shipped judge, so that a withdrawn verdict leaves no trace."""
    entries = list(_ruled_entries(corpus))
    verdicts = sum(score != _UNRULED for _, scores in entries for score in scores)
    if verdicts < LEAST_VERDICTS or len(entries) < _FOLDS:
        raise InputError(
            f"Training needs {LEAST_VERDICTS} verdicts on translations that the texts have, in at "
            f"least {_FOLDS} entries. The corpus has {verdicts} in {len(entries)}."
        )
    rows, shipped = np.vstack([rows for rows, _ in entries]), shipped_network()
    scores = np.concatenate([scores for _, scores in entries])
    folds = np.repeat(np.arange(len(entries)) % _FOLDS, [len(scores) for _, scores in entries])
    is_ruled, before = scores != _UNRULED, shipped(rows)
    wanted = np.where(is_ruled[:, None], np.eye(len(CLASSES))[scores], _UNRULED_WEIGHT * before)
    after = np.zeros_like(before)
    for held in (folds == fold for fold in range(_FOLDS)):
        after[held] = shipped.adapted(rows[~held], wanted[~held])(rows[held])
    shares = (float((each.argmax(axis=1) == scores)[is_ruled].mean()) for each in (before, after))
    result = Retrained(verdicts, *shares)
    if result.is_kept:
        stored_judges(corpus.store.database).put(OWN, shipped.adapted(rows, wanted).weights)
    return result


def use_shipped_judge(corpus: Corpus) -> None:
    corpus.langs()  # refuses a folder with no corpus
    stored_judges(corpus.store.database).remove(OWN)


def _ruled_entries(corpus: Corpus) -> Iterator[tuple[Rows, list[int]]]:
    """Yields the evidence and the scores of each entry that has a verdict on a linked word."""
    languages = corpus.languages()
    for side, language in enumerate(languages):
        judge, start = Judge.of(corpus, side), topic_of(language, "")
        for topic, edits in sorted(corpus.curations.refreshed().by_topic.items()):
            ruled = {key: ruling.verdict for key, ruling in edits.rulings.items()}
            scores = {key: BY_SCORE.index(each) for key, each in ruled.items() if each in BY_SCORE}
            if topic.startswith(start) and scores:
                headwords = [topic.removeprefix(start)]
                stats = TermStatsReader(corpus, side, headwords).current()
                listed = group_terms(stats.translations, languages[1 - side])
                if scores.keys() & listed.keys():
                    judged, rows = judge.evidence(listed)
                    yield rows, [scores.get(each.key, _UNRULED) for each in judged]
