"""The files that a translator takes into a CAT tool."""

from msgspec.structs import replace

from diglot_core.exports.rows import TableRow
from diglot_core.exports.tables import write_table
from diglot_core.exports.tmx import write_tmx
from diglot_core.exports.tsv import guard_formula
from diglot_core.matching.preparation import Preparation

NAMES = "matches.tmx", "glossary.txt", "analysis.csv"


def prepared_files(prepared: Preparation) -> dict[str, bytes]:
    """The content for each of NAMES. The glossary is OmegaT's: a term, a tab, a translation."""
    order = prepared.side, 1 - prepared.side
    pairs = (
        (each.document, replace(each.pair, sides=tuple(each.pair.sides[n] for n in order)))
        for each in prepared.matches.values()
    )
    memory = write_tmx((prepared.langs[order[0]], prepared.langs[order[1]]), pairs)
    glossary = (
        "\t".join(guard_formula(" ".join(cell.split())) for cell in (text, translation)) + "\n"
        for text, term in sorted(prepared.terms.items())
        for translation in term.translations
    )
    rows = [TableRow(("band", "segments", "words"))]
    rows += [TableRow((band.name, band.segments, band.words)) for band in prepared.bands.values()]
    analysis = b"".join(write_table("csv", iter(rows), (0, 0)))
    # Without the mark, OmegaT may read a .txt glossary in the system's code page.
    contents = "".join(memory).encode(), "".join(glossary).encode("utf-8-sig"), analysis
    return dict(zip(NAMES, contents, strict=True))
