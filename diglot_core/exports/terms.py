"""A list of terms as TBX or as a spreadsheet."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from diglot_core.corpus import Corpus
from diglot_core.exports.dictionary import Definition, write_tbx
from diglot_core.exports.rows import TableRow
from diglot_core.exports.tables import chunks, write_table
from diglot_core.terminology.terms import TermsRequest, list_terms

ENDINGS = "tbx", "xlsx", "csv"


class TermsExportRequest(TermsRequest, frozen=True):
    format: Annotated[Literal["tbx", "xlsx", "csv"], Meta(description="The kind of file.")] = "xlsx"


def export_terms(corpus: Corpus, request: TermsExportRequest) -> Iterator[bytes]:
    found = list_terms(corpus, request)
    if request.format == "tbx":
        entries = (Definition(t.text, "NOUN", each) for t in found.terms for each in t.translations)
        return chunks(write_tbx((found.side, found.target), entries))
    rows = [TableRow((found.side, found.target, "other translations", "pairs", "keyness"))]
    for term in found.terms:
        first, *others = (each.text for each in term.translations)
        rows.append(TableRow((term.text, first, "; ".join(others), term.count, term.keyness)))
    return write_table(request.format, iter(rows), (0, 1))
