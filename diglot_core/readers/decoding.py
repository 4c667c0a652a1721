"""Decodes a file's bytes into lines of text."""

import codecs
import io
import re
from collections.abc import Iterator

import charset_normalizer

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.files import File, NotDocumentError

_SAMPLE_BYTES = 1 << 18
_ENCODINGS = [
    "utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be",
    "cp1251", "koi8_r", "cp866", "gb18030", "cp950", "cp1252",
]  # fmt: skip
"""With every code page allowed, a short text may fit a rare one better than its own."""
_BOMS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_DECLARATION = re.compile(
    rb"\A\s*<\?xml[^>]*encoding\s*=\s*.([\w-]+)|<meta[^<>]*charset\s*=\s*[\"']?([\w-]+)", re.I
)
_SUPERSETS = {
    "gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932",
    "euc_kr": "cp949", "iso8859-1": "cp1252", "ascii": "utf-8",
}  # fmt: skip
"""Programs often declare one of these encodings, and write the larger one."""
_UNDECODED = "\udfff"
_MARK_UNDECODED = "diglot.mark"
codecs.register_error(_MARK_UNDECODED, lambda error: (_UNDECODED, error.end))


def lines(file: File) -> Iterator[str]:
    """Streams a file's lines, with their line ends. A stray carriage return does not end one."""
    head = file.head(_SAMPLE_BYTES)
    encoding = _encoding(file, head)
    sample = head.decode(encoding, "ignore")
    _check_is_text(file, sample)
    newline = "" if sample.count("\r") > 2 * sample.count("\n") else "\n"
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding, _MARK_UNDECODED, newline)
        for number, line in enumerate(iter(lambda: text.readline(limits.LINE_CHARACTERS), ""), 1):
            if _UNDECODED in line:
                raise _undecodable(file, number, encoding)
            if len(line) == limits.LINE_CHARACTERS:
                raise InputError(
                    "%(place)s: the line reaches the limit of %(limit)s characters. Break it into "
                    "shorter lines.",
                    place=file.line(number),
                    limit=len(line),
                )
            # Files that were joined keep a byte-order mark each.
            yield line.removeprefix("\ufeff").replace("\0", "")


def whole_text(file: File, limit: int | None = None) -> str:
    file.whole(limit)  # refuses what is too large to hold
    return re.sub(r"\r\n?", "\n", "".join(lines(file)))


def markup_pieces(file: File) -> Iterator[str]:
    """Streams XML or HTML, which may declare its encoding and may be all on one line."""
    head = file.head(_SAMPLE_BYTES)
    encoding, number = _encoding(file, head, _declared(head)), 1
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding, _MARK_UNDECODED)
        for piece in iter(lambda: text.read(1 << 16), ""):
            good, undecoded, _ = piece.partition(_UNDECODED)
            number += good.count("\n")
            if undecoded:
                raise _undecodable(file, number, encoding)
            yield piece


def _undecodable(file: File, number: int, encoding: str) -> InputError:
    return InputError(
        "%(place)s: the text is cut off, damaged or not in %(encoding)s. Save it again as UTF-8, "
        "or name its encoding with --encoding.",
        place=file.line(number),
        encoding=encoding,
    )


def _declared(head: bytes) -> str | None:
    """The encoding that markup declares, unless its bytes show otherwise."""
    if not (found := _DECLARATION.search(head, 0, 4096)) or head.startswith(_BOMS):
        return None
    try:
        name = codecs.lookup((found[1] or found[2]).decode()).name
        name = _SUPERSETS.get(name, name)
        _whole_characters(head).decode(name)
    except (LookupError, UnicodeError):
        return None
    # A declaration that can be read as ASCII is not in UTF-16, whatever .NET wrote in it.
    return None if name.startswith(("utf-16", "utf-32")) else name


def _encoding(file: File, head: bytes, declared: str | None = None) -> str:
    try:
        b"a".decode(file.encoding or "utf-8", "ignore")
    except (LookupError, UnicodeError):
        raise InputError(
            "%(encoding)s is not an encoding. Try utf-8, cp1251, gb18030 or big5.",
            encoding=file.encoding,
        ) from None
    # A byte-order mark overrides --encoding, which may be meant for the other file of a pair.
    if file.encoding and not head.startswith(_BOMS):
        named = codecs.lookup(file.encoding).name
        return {"utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(named, named)
    # Tried alone, the library reads a few Russian words in valid UTF-8 as Chinese.
    valid = head.decode("utf-8", "ignore").encode()
    if sum(byte > 0x7F for byte in valid) > 10 * (len(head) - len(valid)):
        return "utf-8"
    if declared:
        return declared
    found = charset_normalizer.from_bytes(_whole_characters(head), cp_isolation=_ENCODINGS).best()
    return found.encoding if found else "utf-8"  # which then names the first bad line


def _whole_characters(head: bytes) -> bytes:
    """Cuts the sample of a long file where no encoding is in the middle of a character."""
    if len(head) < _SAMPLE_BYTES:
        return head
    return head[: next((end for end in range(len(head), 0, -4) if head[end - 1] <= 0x20), None)]


def _check_is_text(file: File, sample: str) -> None:
    if not sample.strip("\ufeff \t\r\n"):
        raise NotDocumentError(str(file), "it is empty. Check that it was saved or copied whole.")
    if len(_CONTROL.findall(sample)) > 2 + len(sample) / 50 or not sample.strip("\0"):
        raise NotDocumentError(
            str(file), "it is binary. Save it as UTF-8 text, or name its encoding with --encoding."
        )
