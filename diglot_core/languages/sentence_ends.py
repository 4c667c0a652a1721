"""Where sentences end. Each function takes one paragraph."""

from collections.abc import Iterable
from itertools import pairwise

import razdel
import regex
import sentencex

from diglot_core.model.pairs import Span, primary

CLOSERS = "”’」』）)】》〕»"
_NOTE_MARK = r"[①-⑳]|[〔\[]\d{1,3}[〕\]]"

# A capital and a full stop after one of these words is a label, and not someone's initial.
_LABELLED = (
    "корпус|блок|литер|пункт|подпункт|вариант|план|класс|групп|категори|витамин|гепатит|сектор"
    "|секци|зон|точк|букв|тип|сери|раздел|приложени|подъезд|терминал|выход|вход|ряд|зал|строени"
)
_LABEL_END = regex.compile(
    rf"\b(?:{_LABELLED})(?:[аеиуыюя]|о[мй]|е[мй])?\s+\p{{Lu}}\.(?=\s+\p{{Lu}}(?!\.))"
)
# Some digitised books capitalise the speaker's words too.
_SAID = (
    "Сказа|Спроси|Переспроси|Ответи|Отвеча|Осведоми|Крикну|Крича|Закрича|Вскрича|Воскликну|Молви"
    "|Проговори|Говори|Прошепта|Шепну|Пробормота|Подума|Дума|Отозва|Добави|Продолжа|Рявкну|Повтори"
)
_SPEAKER = regex.compile(rf"[\s,]*[-–—]+\s*(?:\p{{Ll}}|(?:{_SAID})л(?:[аи]|ся|[аи]сь)?\b(?!,))")
_DASH_AFTER_END = regex.compile(r"(?<=\p{Ll}{2}[.!?…]+[»\"”]?)(?=\s*[-–—]{1,2}\s+[«\"]?\p{Lu})")

_CHINESE_END = regex.compile(
    rf"""(?: [。！？｡] | [!?](?![A-Za-z0-9=]) | (?<=\p{{Han}})[.．](?=\s|$|[{CLOSERS}])
           | (?:…+|\.{{3,}})(?=\s*[”」』]) )
         (?: \s*(?:[。！？!?…{CLOSERS}]|{_NOTE_MARK}) )*""",
    regex.VERBOSE,
)
_SAYING = "说說道问問答喊叫嚷想吼骂罵嘟哝囔咕叹嘆"
# After a closing quote: "he said", unless it leads into new speech; or the rest of the sentence.
_CHINESE_SPEAKER = regex.compile(
    rf"""\s*(?: [-—]*[^“「"。！？!?，,：:]{{0,28}}
                (?:[{_SAYING}]|[补補]充|解[释釋]|[吩命][咐令]|插嘴|打[断斷]|[开開]口)
                (?:[^“「"。！？!?，,：:]{{0,5}}[。，,.；]|\s*$)
              | [，,、；;的地] )""",
    regex.VERBOSE,
)
_TITLE = regex.compile(r"《[^《》]{1,40}》")


def split_generic(paragraph: str, tag: str) -> list[Span]:
    found = sentencex.get_sentence_boundaries(primary(tag), paragraph)
    ends = (sentence["end_index"] for sentence in found)
    return between(paragraph, (end for end in ends if not _SPEAKER.match(paragraph, end)))


def split_russian(paragraph: str) -> list[Span]:
    ends = {sentence.stop for sentence in razdel.sentenize(paragraph)}
    for rule in (_LABEL_END, _DASH_AFTER_END):
        ends.update(found.end() for found in rule.finditer(paragraph))
    return between(paragraph, (end for end in ends if not _SPEAKER.match(paragraph, end)))


def split_chinese(paragraph: str) -> list[Span]:
    in_title = {at for title in _TITLE.finditer(paragraph) for at in range(*title.span())}
    ends = []
    quotes = counted = 0
    for found in _CHINESE_END.finditer(paragraph):
        end = found.end()
        quotes, counted = quotes + paragraph.count('"', counted, end), end
        if quotes % 2 and paragraph.startswith('"', end):
            end += 1
        closed = paragraph[end - 1] in f'{CLOSERS}"'
        if found.start() not in in_title and not (
            closed and _CHINESE_SPEAKER.match(paragraph, end)
        ):
            ends.append(end)
    return between(paragraph, ends)


def between(paragraph: str, ends: Iterable[int]) -> list[Span]:
    """Trimmed spans that cover the paragraph. Bare punctuation stays with its neighbour."""
    spans: list[Span] = []
    has_words = False
    for start, end in pairwise(sorted({0, *ends, len(paragraph)})):
        text = paragraph[start:end]
        if not text.strip():
            continue
        first, last = end - len(text.lstrip()), start + len(text.rstrip())
        is_wordy = any(map(str.isalnum, text))
        if spans and not (is_wordy and has_words):
            first = spans.pop()[0]
        spans.append((first, last))
        has_words |= is_wordy
    return spans
