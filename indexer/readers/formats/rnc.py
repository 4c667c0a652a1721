"""Reads the Russian National Corpus's XML, where a <para> has an <se> for each version."""

from collections.abc import Iterator

from diglot_core.model.pairs import Metadata
from diglot_core.readers.files import File
from diglot_core.readers.markup import elements, flat_text, language_label, local_name
from diglot_core.readers.units import Label, Unit


def rnc_units(file: File) -> Iterator[Unit]:
    for para in elements(file, "para"):
        versions: dict[tuple[Label, str, str | None], list[str]] = {}
        for sentence in para.iter("{*}se"):
            # A second translation is marked ru_2, or has a variant_id of its own.
            code = sentence.get("lang", "")
            version = language_label(code.rstrip("_0123456789")), code, sentence.get("variant_id")
            versions.setdefault(version, []).append(flat_text(sentence))
        texts = [(label, " ".join(parts)) for (label, *_), parts in versions.items()]
        yield Unit(file.line(para.sourceline), texts)


def rnc_metadata(file: File) -> Metadata | None:
    head = next(elements(file, "head", "para"), None)
    if head is None or local_name(head) != "head":
        return None
    fields = {meta.get("name"): meta.get("content", "") for meta in head.iter("{*}meta")}
    title = flat_text(head.find("{*}title")) or fields.get("header") or fields.get("title")
    if not title:
        return None
    return Metadata(title, fields.get("author", ""), fields.get("translator", ""))
