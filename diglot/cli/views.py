"""The other outputs of `diglot search`: tables, exports, and hints when nothing is found."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from diglot.cli.console import note, one_line, write, write_json, writer_to
from diglot.cli.options import ending_of
from diglot_core.concordance.collocations import Collocations, CollocationsRequest, collocations
from diglot_core.concordance.comparison import Comparison, ComparisonRequest, compare
from diglot_core.concordance.frequencies import Frequencies, frequencies
from diglot_core.corpus import Corpus
from diglot_core.exports.hits import MEDIA_TYPES, HitsExportRequest, export_hits
from diglot_core.model.schemas import Form, Results, Search, TypedQuery
from diglot_core.search.corrections import did_you_mean, is_unknown
from diglot_core.search.filters import filtered

Table = Iterator[Sequence[object]]


def export(corpus: Corpus, parameters: Mapping[str, object], output: Path, *, force: bool) -> None:
    ending = ending_of(output, MEDIA_TYPES)
    save = writer_to(output, corpus, "an export of a search", force=force)
    save(export_hits(corpus, HitsExportRequest.parse({**parameters, "format": ending})))


def show(corpus: Corpus, parameters: Mapping[str, object], view: str, *, as_json: bool) -> None:
    kind, answer, table = _VIEWS[view]
    answered = answer(corpus, kind.parse(parameters))
    if as_json:
        write_json(answered)
    else:
        write("\t".join(one_line(str(cell)) for cell in row) + "\n" for row in table(answered))


def explain_nothing(corpus: Corpus, search: Search, results: Results) -> None:
    if not filtered(corpus.store.documents(), search):
        note("No document passes these filters. `diglot list` shows them all.")
    elif is_unknown(search, results):
        meant = [each.text for each in did_you_mean(corpus, TypedQuery(search.q, search.side))]
        if meant:
            note(one_line(f"Did you mean: {', '.join(meant)}?"))


def _frequencies(found: Frequencies) -> Table:
    yield "by", "name", "pairs", "words", "per million"
    for by, rates in {"all": [found.overall], **found.by}.items():
        yield from ((by, r.name, r.count, r.words, r.per_million) for r in rates)


def _collocations(found: Collocations) -> Table:
    yield "word", "pairs", "logDice", "its translations", "the query's translations", "MI", "t"
    for each in found.collocations:
        translations = _listed(each.translations), _listed(each.match_translations)
        yield each.text, each.count, each.score, *translations, each.mi, each.t_score


def _comparison(found: Comparison) -> Table:
    if len(found.columns) < 2:
        note("There are not two to compare. Choose another --by, such as document.")
    yield "translation", "tier", *(column.name for column in found.columns)
    yield from ((each.text, each.tier, *each.counts) for each in found.translations)


def _listed(forms: Sequence[Form]) -> str:
    return ", ".join(f"{form.text} {form.count}" for form in forms)


_VIEWS: dict[str, tuple[type[Search], Callable[[Corpus, Any], object], Callable[[Any], Table]]] = {
    "frequencies": (Search, frequencies, _frequencies),
    "collocations": (CollocationsRequest, collocations, _collocations),
    "comparison": (ComparisonRequest, compare, _comparison),
}
