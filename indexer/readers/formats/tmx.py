"""Reads TMX translation memories."""

from collections.abc import Iterator

from diglot_core.readers.files import File
from diglot_core.readers.inline import segment_text, without_phrase_codes
from diglot_core.readers.markup import XML_LANG, elements, language_label, local_name
from diglot_core.readers.units import Unit


def tmx_units(file: File) -> Iterator[Unit]:
    is_phrase = False
    for unit in elements(file, "header", "tu"):
        if local_name(unit) == "header":
            is_phrase = unit.get("creationtool", "").lower().startswith(("phrase", "memsource"))
            continue
        texts = [
            (
                language_label(variant.get(XML_LANG) or variant.get("lang")),
                without_phrase_codes(segment_text(segment), is_certain=is_phrase),
            )
            for variant in unit.iterchildren("{*}tuv")
            for segment in variant.iterchildren("{*}seg")
        ]
        yield Unit(file.line(unit.sourceline), texts)
