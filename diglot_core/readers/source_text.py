"""Reads a text or an XLIFF file that is to be translated."""

import re

from diglot_core.matching.preparation import SourceText
from diglot_core.readers import limits
from diglot_core.readers.decoding import lines
from diglot_core.readers.files import File, NotDocumentError
from diglot_core.readers.xliff import xliff_units

_MOST_BYTES = 64 * limits.MEGABYTE
_XLIFF = re.compile(rb"<(\w+:)?xliff\b")
_OTHER_FORMAT = re.compile(rb"\A\W{0,8}(\?xml|!doctype|html|\\rtf|PDF-)|\APK\x03\x04", re.I)


def read_source_text(file: File, most_bytes: int = _MOST_BYTES) -> SourceText:
    head = file.whole(most_bytes)[:4096].replace(b"\0", b"")
    if _XLIFF.search(head):
        sources = [unit.texts[0] for unit in xliff_units(file)]
        lang = next((label.tag for label, _ in sources if label.tag), "")
        return SourceText([text for _, text in sources], lang, is_segmented=True)
    if _OTHER_FORMAT.search(head):
        raise NotDocumentError(str(file), "it is neither plain text nor XLIFF. Save it as one.")
    return SourceText(list(lines(file)))
