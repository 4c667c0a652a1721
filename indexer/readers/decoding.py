"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator

import charset_normalizer

from diglot_core.model.errors import InputError
from indexer.readers import limits
from indexer.readers.files import File, NotDocumentError

_SAMPLE_BYTES = 1 << 18
# Among all the code pages that exist, a short text always fits some rare one better.
_COMMON = ["utf_8", "utf_16", "utf_32", "cp1251", "koi8_r", "cp866", "gb18030", "cp950", "cp1252"]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_WIDE_WHITESPACE = re.compile(rb"\n\0|\0 [\0-\x08]")
_MOST_CHAOS = 0.5
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_UNDECODED = "\udfff"
_MARK_UNDECODED = "diglot.mark"
codecs.register_error(_MARK_UNDECODED, lambda error: (_UNDECODED, error.end))


def likeliest_encoding(sample: bytes, candidates: list[str]) -> str | None:
    # With no threshold, valid UTF-8 stays in the running however odd its text is.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=100)
    plausible = [match for match in matches if match.chaos < _MOST_CHAOS or match.bom]
    if any("utf_8" in match.could_be_from_charset for match in matches) or _damaged_utf8(sample):
        return "utf_8"
    return plausible[0].encoding if plausible else None


def lines(file: File) -> Iterator[str]:
    """Each line with its line end. A stray carriage return does not end one."""
    head = file.head(_SAMPLE_BYTES)
    encoding = _encoding(file, head)
    sample = head.decode(encoding, "ignore")
    _check_is_text(file, sample)
    newline = "" if sample.count("\r") > 2 * sample.count("\n") else "\n"
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding, _MARK_UNDECODED, newline)
        for number, line in enumerate(iter(lambda: text.readline(limits.LINE_CHARACTERS), ""), 1):
            if _UNDECODED in line:
                raise InputError(
                    f"{file.line(number)}: the text is cut off, damaged or not in {encoding}. "
                    "Save it again as UTF-8, or name its encoding with --encoding."
                )
            if len(line) == limits.LINE_CHARACTERS:
                raise InputError(
                    f"{file.line(number)}: the line reaches the limit of {len(line)} characters. "
                    "Break it into shorter lines."
                )
            # Files that were joined keep a byte-order mark each.
            yield line.removeprefix("\ufeff").replace("\0", "")


def whole_text(file: File) -> str:
    file.whole()  # refuses what is too large to hold
    return re.sub(r"\r\n?", "\n", "".join(lines(file)))


def _encoding(file: File, head: bytes) -> str:
    if file.encoding:
        try:
            b"a".decode(file.encoding, "ignore")
        except (LookupError, UnicodeError):
            raise InputError(
                f"{file.encoding} is not an encoding. Try utf-8, cp1251, gb18030 or big5."
            ) from None
    # A byte-order mark is surer than an option that was meant for the other file.
    if file.encoding and not charset_normalizer.utils.identify_sig_or_bom(head)[0]:
        named = codecs.lookup(file.encoding).name
        return {"utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(named, named)
    candidates = _WIDE if _WIDE_WHITESPACE.search(head) else _COMMON
    encoding = likeliest_encoding(_whole_characters(head), candidates)
    if encoding is None:
        raise NotDocumentError(
            str(file),
            "it is binary, cut off, or text in a rare encoding. "
            "Save it as UTF-8 text, or name its encoding with --encoding.",
        )
    return encoding


def _whole_characters(head: bytes) -> bytes:
    """The start of a long file, cut where no encoding is in the middle of a character."""
    if len(head) < _SAMPLE_BYTES:
        return head
    return head[: next((end for end in range(len(head), 0, -4) if head[end - 1] <= 0x20), None)]


def _damaged_utf8(sample: bytes) -> bool:
    """One bad byte must be reported, and not make a code page of the whole file."""
    text = sample.decode("utf_8", "replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return 0 < bad * 5 < good


def _check_is_text(file: File, sample: str) -> None:
    if not sample.strip("\ufeff \t\r\n"):
        raise NotDocumentError(str(file), "it is empty. Check that it was saved or copied whole.")
    if len(_CONTROL.findall(sample)) > 2 + len(sample) / 50 or not sample.strip("\0"):
        raise NotDocumentError(
            str(file), "it is binary. Save it as UTF-8 text, or name its encoding with --encoding."
        )
