"""A baseline that needs no encoder: eflomal, trained on the very pairs that it links."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from diglot_core.languages import ANALYSIS, Languages
from diglot_core.model.errors import ModelError
from diglot_core.model.pairs import SIDES, Link, Side

MODELS = "statistical", "statistical-lemmas", "statistical-core"

_Ends = set[tuple[int, int]]
_Words = Sequence[Sequence[str]]
_AGREED, _GROWN = 0.99, 0.5
"""Nominal probabilities: of a link found both ways, and of a one-way link next to one."""
_INSERTED_BELOW = 0.25
_FEWEST_USES = 10


class StatisticalAligner:
    tokens_at_once = 5_000_000

    def __init__(self, model: str) -> None:
        self._model, self.signature = model, f"{model}+{ANALYSIS}"
        try:
            from eflomal import Aligner
        except ImportError:
            raise ModelError(
                f"The {model} model needs eflomal, which is under the GPL and so is optional. "
                'Install it with `pip install ".[statistical]"` in Diglot\'s folder.'
            ) from None
        self._sampler = Aligner()

    def link(self, pairs: Sequence[Sequence[Side]], languages: Languages) -> list[list[Link]]:
        words = [[self._keys(pair[side], languages, side) for side in SIDES] for pair in pairs]
        found = self._both_ways(words)
        if self._model == "statistical-core":
            found = self._without_inserted(words, found)
        links = [_symmetrise(*ways) for ways in found]
        together = Counter(
            (w[0][i], w[1][j]) for w, ks in zip(words, links, strict=True) for i, j in ks
        )
        uses = [Counter(word for pair in words for word in pair[side]) for side in SIDES]

        def similarity(left: str, right: str) -> float:
            """Dice's coefficient, shifted so that unrelated words score 0.5."""
            return round(
                min(1, 0.5 + (together[left, right] - 1) / (uses[0][left] + uses[1][right])), 3
            )

        return [
            [Link(i, j, p, similarity(left[i], right[j])) for (i, j), p in sorted(ks.items())]
            for (left, right), ks in zip(words, links, strict=True)
        ]

    def _keys(self, text: Side, languages: Languages, side: int) -> list[str]:
        plain = self._model == "statistical"
        words = (text.form(token) if plain else token.lemma for token in text.tokens)
        return ["".join(languages[side].fold(word).split()) or "_" for word in words]

    def _both_ways(self, words: Sequence[_Words]) -> list[tuple[_Ends, _Ends]]:
        with TemporaryDirectory() as folder:
            paths = Path(folder, "forward"), Path(folder, "reverse")
            self._sampler.align(
                *([" ".join(pair[side]) for pair in words] for side in SIDES),
                links_filename_fwd=str(paths[0]),
                links_filename_rev=str(paths[1]),
            )
            forward, reverse = (map(_ends, path.read_text().splitlines()) for path in paths)
        return list(zip(forward, reverse, strict=True))

    def _without_inserted(
        self, words: Sequence[_Words], found: Sequence[tuple[_Ends, _Ends]]
    ) -> list[tuple[_Ends, _Ends]]:
        """Aligns again without the words that are seldom linked, and leaves those unlinked."""
        inserted = [_inserted(words, found, side) for side in SIDES]
        kept = [
            [
                [n for n, word in enumerate(pair[side]) if word not in inserted[side]]
                for side in SIDES
            ]
            for pair in words
        ]
        cores = [
            [[w[s][n] for n in ns[s]] for s in SIDES] for w, ns in zip(words, kept, strict=True)
        ]
        return [
            ({(left[i], right[j]) for i, j in forward}, {(left[i], right[j]) for i, j in reverse})
            for (left, right), (forward, reverse) in zip(kept, self._both_ways(cores), strict=True)
        ]


def _ends(line: str) -> _Ends:
    return {(int(left), int(right)) for left, right in (link.split("-") for link in line.split())}


def _inserted(words: Sequence[_Words], found: Sequence[tuple[_Ends, _Ends]], side: int) -> set[str]:
    uses = Counter(word for pair in words for word in pair[side])
    agreed = Counter(
        pair[side][ends[side]]
        for pair, (forward, reverse) in zip(words, found, strict=True)
        for ends in forward & reverse
    )
    return {w for w, n in uses.items() if n >= _FEWEST_USES and agreed[w] < _INSERTED_BELOW * n}


def _symmetrise(forward: _Ends, reverse: _Ends) -> dict[tuple[int, int], float]:
    """Grow-diag: the intersection, plus adjacent one-way links that reach an unlinked word."""
    links = dict.fromkeys(forward & reverse, _AGREED)
    lefts, rights = {left for left, _ in links}, {right for _, right in links}
    for left, right in sorted(forward ^ reverse):
        beside = any((left + i, right + j) in links for i in (-1, 0, 1) for j in (-1, 0, 1))
        if beside and (left not in lefts or right not in rights):
            links[left, right] = _GROWN
            lefts.add(left)
            rights.add(right)
    return links
