"""Splits plain text into lines, and tells hard wrapping from paragraph breaks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from diglot_core.languages import Language
from diglot_core.model.layout import without_spaces

_WIDE = r"\p{Han}\u3000-\u30ff\uff01-\uff60“”‘’…—①-⑳"
_WIDE_CHARACTER = regex.compile(f"[{_WIDE}]")
_IDLE_SPACE = regex.compile(rf"(?<=[{_WIDE}]) | (?=[{_WIDE},!?:;)])")
_SPACES = regex.compile(r"[\s\x00-\x08\x0e-\x1f]+")
# Tibetan writes no shad after ཀ or ག.
_ENDED = regex.compile(
    r"(?r)(?:[\p{Sentence_Terminal}…།༎༔:：”»」』\"]|[ཀག]\p{M}?)[\p{Pe}\p{Pf}\"'①-⑳\s]*$"
)
_GOES_ON = regex.compile(r"[\p{Pe}”’,，、。;；!?！？]|[(«“\"]?\p{Ll}(?!\))")
_SPEECH = regex.compile(r"[-–—]+\s*\p{Lu}|[“「]")
_BROKEN_WORD = regex.compile(r"(?r)(\p{L}[\p{L}\p{M}]*)[-‐\u00ad]$")
_STARTS_SENTENCE = regex.compile(
    r"(?r)(?:[。！？]|\p{Ll}{3}[.!?] \p{Lu})[\p{L}\p{M}, ，]*(?<=\p{L})$"
)
_WORD_REACH = 6
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:-\p{L}+)?")

_WIDEST_PAGE = 160
_FULL_SHARE = 0.8


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    indent: int
    width: int
    """In columns, of which a Chinese character takes two."""
    after_blank: bool
    start: int = 0
    """How many characters of the text stand before it, apart from whitespace."""
    level: int = 0
    """Of a heading that the book's markup declares."""
    is_verse: bool = False
    starts_stanza: bool = False
    notes: tuple[tuple[str, str], ...] = ()
    """Each note whose mark stood in it: the text before the mark, and the note."""

    @property
    def is_ended(self) -> bool:
        return _ENDED.match(self.text) is not None

    @property
    def goes_on(self) -> bool:
        """Whether it starts like the middle of a sentence."""
        return _GOES_ON.match(self.text) is not None


def read_lines(text: str) -> list[Line]:
    lines = []
    after_blank, start = False, 0
    for raw in text.splitlines():
        words = _SPACES.sub(" ", raw).strip()
        if words:
            indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
            wide = len(_WIDE_CHARACTER.findall(words))
            is_wide = 2 * wide > len(words)
            width = len(words.replace(" ", "")) + wide if is_wide else len(raw.strip())
            lines.append(Line(words, indent, indent + width, after_blank, start))
        start += len(without_spaces(raw))
        after_blank = not words
    return lines


class PageLayout:
    """The width, margins and spacing of a text, inferred from its lines."""

    def __init__(self, lines: Sequence[Line], language: Language) -> None:
        self._lines, self._language = lines, language
        self.width = sorted(line.width for line in lines)[len(lines) * 3 // 4]
        self._margin = Counter(line.indent for line in lines).most_common(1)[0][0]
        broken = [
            after
            for line, after in pairwise(lines)
            if _FULL_SHARE * self.width <= line.width <= self.width / _FULL_SHARE
            and not line.is_ended
            and not after.text[0].isupper()
        ]
        self.is_wrapped = self.width <= _WIDEST_PAGE and len(broken) > len(lines) / 5
        if broken:
            self._margin = Counter(line.indent for line in broken).most_common(1)[0][0]
        self._indents = sum(line.indent > self._margin for line in lines) > len(lines) / 30
        self._double_spaced = sum(line.after_blank for line in broken) > len(broken) * 0.8

    def is_full(self, line: Line) -> bool:
        return self.is_wrapped and line.width >= _FULL_SHARE * self.width

    def continues(self, line: Line, after: Line) -> bool:
        """Whether two lines belong to one paragraph."""
        if self._is_cut(line, after):
            return True
        if not self.is_wrapped:
            return not line.is_ended and (after.goes_on or line.text[-1] in "，、")
        if after.goes_on:
            return True
        if after.indent > self._margin:
            return False
        # Scanning leaves blank lines in the middle of sentences.
        if not line.is_ended:
            is_long = self.is_full(line) or (2 * line.width > self.width and not after.after_blank)
            return is_long or line.text[-1] in ",，、"
        if after.after_blank and not self._double_spaced:
            return False
        return self.is_full(line) and (self._indents or not _SPEECH.match(after.text))

    def _is_cut(self, line: Line, after: Line) -> bool:
        """Whether a break falls in a sentence or a word, even if few lines are wrapped."""
        if line.is_ended or after.after_blank or after.indent > line.indent or line.is_verse:
            return False
        if _BROKEN_WORD.match(line.text):
            return True
        if _STARTS_SENTENCE.match(line.text) and not _SPEECH.match(after.text):
            return True
        if self._language.spaced or self.is_full(line):
            return False
        head = line.text[-_WORD_REACH:]
        tokens = self._language.analyse(head + after.text[:_WORD_REACH]).tokens
        return any(token.start < len(head) < token.end for token in tokens)

    def join(self, lines: Sequence[Line]) -> str:
        pieces = [self._ending(line.text, after.text) for line, after in pairwise(lines)]
        text = "".join(pieces) + lines[-1].text
        return text if self._language.between_sentences else _IDLE_SPACE.sub("", text)

    def _ending(self, text: str, after: str) -> str:
        """Returns a line ready for joining to the next: with a space added, or a hyphen removed."""
        broken, rest = _BROKEN_WORD.match(text), _WORD.match(after)
        if not (broken and rest):
            return text if text[-1] in "་༌" else text + " "
        is_soft = text[-1] == "\u00ad"
        return text if not is_soft and self._is_compound(broken[1], rest[0]) else text[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        if not tail[0].islower():
            return not (head + tail).isupper()
        whole, compound = (head + tail).lower(), f"{head}-{tail}".lower()
        if self._words[whole] or self._words[compound]:
            return self._words[compound] > self._words[whole]
        # The broken word itself accounts for one of each half.
        stand_alone = all(len(half) > 2 and self._words[half.lower()] > 1 for half in (head, tail))
        return stand_alone or len(self._language.analyse(compound).tokens) == 1

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(word for line in self._lines for word in _WORD.findall(line.text.lower()))
