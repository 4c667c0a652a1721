"""The dictionary as one file, for the portal to send."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from diglot_core.corpus import Corpus
from diglot_core.exports.archives import zipped
from diglot_core.exports.dictionary import FORMATS, definitions
from diglot_core.exports.stardict import StarDict
from diglot_core.exports.tables import chunks
from diglot_core.model.errors import QueryError
from diglot_core.system.quoting import is_restricted
from diglot_core.terminology.selection import Selection

MOST_PAIRS = 100_000


class DictionaryRequest(Selection, frozen=True):
    format: Annotated[
        Literal["stardict", "tsv", "tbx"], Meta(description="StarDict's files come in a ZIP.")
    ] = "stardict"
    sure: Annotated[bool, Meta(description="Leave out the possible translations.")] = False


def export_dictionary(corpus: Corpus, request: DictionaryRequest) -> Iterator[bytes]:
    side, documents = request.source_side(corpus), request.documents(corpus)
    if sum(document.pairs for document in documents) > MOST_PAIRS:
        raise QueryError(
            "The site makes a dictionary from at most %(most)s pairs. Choose fewer documents, "
            "or run `diglot export --dictionary`.",
            most=MOST_PAIRS,
        )
    langs = corpus.langs()[side], corpus.langs()[1 - side]
    may_quote, is_stardict = not any(map(is_restricted, documents)), request.format == "stardict"
    stardict = StarDict(corpus, side, with_examples=may_quote) if is_stardict else None
    on_use = stardict.note_use if stardict else None
    kept = definitions(corpus, side, documents, on_use=on_use, sure_only=request.sure)
    if stardict:
        name = f"diglot-{'-'.join(langs)}"
        yield zipped({f"{name}/{name}.{e}": data for e, data in stardict.files(kept).items()})
    else:
        yield from chunks(FORMATS[request.format](langs, kept))
