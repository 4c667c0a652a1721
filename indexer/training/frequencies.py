"""Makes the shipped frequencies of lemmas from wordfreq's frequencies of forms."""

import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from dawg import IntDAWG

from diglot_core.languages import language
from diglot_core.languages.frequencies import RARE
from diglot_core.languages.russian.analyser import analyser, has_statistics
from indexer.training.vectors import common_forms

_ROUNDS = 30


def write(path: Path) -> None:
    from wordfreq import get_frequency_dict

    russian, chinese = (
        {form: get_frequency_dict(tag, "large")[form] for form in common_forms(tag)}
        for tag in ("ru", "zh")
    )
    shares = _russian_lemmas(russian)
    for form, share in chinese.items():
        shares[language("zh").fold(form)] += share
    tenths = {
        lemma: round(10 * (math.log10(share) + 9)) for lemma, share in shares.items() if share
    }
    IntDAWG({lemma: n for lemma, n in tenths.items() if n > 10 * RARE}).save(str(path))


def _russian_lemmas(forms: Mapping[str, float]) -> dict[str, float]:
    """Divides each form among its lemmas by expectation maximisation.

    попали then goes to попасть, since the forms that only попалить has are never met.
    """
    ru, settled, unsettled = language("ru"), defaultdict[str, float](float), []
    for form, share in forms.items():
        readings = ru.readings(form)
        lemmas = {ru.fold(reading.lemma) for reading in readings}
        if len(lemmas) > 1 and not has_statistics(analyser().parse(form)):
            unsettled.append((share, lemmas))
            continue
        for reading in readings:
            settled[ru.fold(reading.lemma)] += share * reading.weight
    shares = defaultdict(float, {lemma: 1.0 for _, lemmas in unsettled for lemma in lemmas})
    for _ in range(_ROUNDS):
        before, shares = shares, settled.copy()
        for share, lemmas in unsettled:
            total = sum(before[lemma] for lemma in lemmas)
            for lemma in lemmas:
                shares[lemma] += share * before[lemma] / total
    return shares
