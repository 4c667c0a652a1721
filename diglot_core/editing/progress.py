"""How far the scoring has come, and how well the scorers agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from diglot_core.store.edits.entries import EntryEdits, EntryEditsCache, Score


class Dispute(NamedTuple):
    lang: str
    headword: str
    scores: dict[str, Score]
    seen: int


@dataclass
class Scoring:
    verdicts: Counter[str] = field(default_factory=Counter)
    by_editor: Counter[str] = field(default_factory=Counter)
    waiting: int = 0
    """Translations that wait for a second score."""
    doubles: list[tuple[int, int]] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)

    @property
    def kappa(self) -> float | None:
        return cohens_kappa(self.doubles)

    def add(self, topic: str, curation: EntryEdits) -> None:
        lang, _, headword = topic.partition(" ")
        self.verdicts.update(ruling.verdict for ruling in curation.rulings.values())
        for key, by_editor in curation.scores.items():
            self.by_editor.update(list(by_editor))
            first, *others = (each.score for each in by_editor.values())
            self.doubles += [(first, second) for second in others[:1]]
            self.waiting += not others and key not in curation.rulings
            if curation.is_disputed(key):
                self.disputes.append(Dispute(lang, headword, by_editor, curation.version))


def scoring(curations: EntryEditsCache) -> Scoring:
    total = Scoring()
    for topic, curation in curations.by_topic.items():
        total.add(topic, curation)
    return total


def cohens_kappa(doubles: Sequence[tuple[int, int]]) -> float | None:
    """Cohen's kappa of (first, second) scores. None if chance alone would give full agreement."""
    firsts, seconds = Counter(a for a, _ in doubles), Counter(b for _, b in doubles)
    by_chance = sum(firsts[score] * seconds[score] for score in firsts)
    agreed, size = sum(a == b for a, b in doubles), len(doubles)
    return None if by_chance == size**2 else (agreed * size - by_chance) / (size**2 - by_chance)
