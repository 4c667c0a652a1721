"""Reads SRT, WebVTT and ASS subtitles, without their formatting and sound effects."""

import html
import re

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.decoding import whole_text
from diglot_core.readers.files import File
from indexer.readers.formats.prose import Book
from indexer.sources import Cue

SIGNATURE = re.compile(r"\AWEBVTT|\A\[Script Info\]|(?<![^\r\n])[\d:]+:\d\d[,.]\d+ *-+> *\d")
_VTT_BLOCK = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|.+\n(?=.*-->))")
"""A comment or a style, or the name of a cue."""
_MARKUP = re.compile(
    r"<rt>[^<]*</rt>|<\d[\d:.]*>|</?[A-Za-z][^<>]{0,200}>|[\u200e\u200f\u202a-\u202e]"
)
_NOT_SPEECH = re.compile(
    r"\[[^\[\]]{1,60}\]|[♪♫]+|^\s*[(（【][^()（）【】.。!！?？]{1,40}[)）】]\s*$", re.MULTILINE
)


def read_subtitles(file: File) -> Book:
    import pysubs2

    text = _MARKUP.sub("", whole_text(file, limits.MARKUP_BYTES)).lstrip()
    if text.startswith("WEBVTT"):
        name, text = "vtt", _VTT_BLOCK.sub("", text)
    else:
        name = ("ass" if "[v4+" in text.lower() else "ssa") if text.startswith("[Script") else "srt"
    try:
        events = pysubs2.SSAFile.from_string(text, name).get_text_events()
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(
            "%(name)s: the subtitles are damaged (%(cause)s). Save them again as SRT.",
            name=file,
            cause=error,
        ) from error
    cues: list[Cue] = []
    shown: list[str] = []
    for event in sorted(events, key=lambda event: event.start):
        lines = _NOT_SPEECH.sub("", html.unescape(event.plaintext)).split("\n")
        lines = [" ".join(line.split()) for line in lines if line.strip(" -–—*#_")]
        start, end = event.start / 1000, max(event.start, event.end) / 1000
        # Layered styles repeat a cue at the same time, and rolling captions its last line.
        is_again = bool(cues) and (
            start == cues[-1].start or (start <= cues[-1].end and len(lines) > 1)
        )
        new = lines[lines[:1] == shown[-1:] :] if lines != shown else []
        if kept := new if is_again else lines:
            cues.append(Cue(start, end, "\n".join(kept)))
        shown = lines
    return Book("\n".join(cue.text for cue in cues), cues=cues)
