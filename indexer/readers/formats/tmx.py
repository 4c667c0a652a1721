"""Reads TMX translation memories."""

from collections.abc import Iterator

from indexer.readers.files import File
from indexer.readers.formats.inline import segment_text
from indexer.readers.formats.markup import XML_LANG, elements, language_label
from indexer.readers.units import Unit


def tmx_units(file: File) -> Iterator[Unit]:
    for unit in elements(file, "tu"):
        texts = [
            (language_label(variant.get(XML_LANG) or variant.get("lang")), segment_text(segment))
            for variant in unit.iterchildren("{*}tuv")
            for segment in variant.iterchildren("{*}seg")
        ]
        yield Unit(file.line(unit.sourceline), texts)
