"""The pairs whose links two editors have verified, as `diglot train` and `evaluate` read them."""

from collections.abc import Iterator

from diglot_core.corpus import Corpus
from diglot_core.editing.reviews import linked_pairs
from diglot_core.exports.pharaoh import write_pharaoh
from diglot_core.store.edits.entries import Status


def gold_lines(corpus: Corpus) -> Iterator[str]:
    langs = corpus.langs()
    gold = (each.stored for each in linked_pairs(corpus) if each.review.status == Status.VERIFIED)
    return write_pharaoh(langs, ((stored.document, stored.pair) for stored in gold))
