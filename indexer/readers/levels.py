"""Reads a list of words and their levels. See docs/builders/levels.md."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from diglot_core.languages import language
from diglot_core.levels import Level, LevelList
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import primary
from diglot_core.readers.decoding import lines
from diglot_core.readers.files import File
from indexer.readers import scripts
from indexer.readers.archives import files_at
from indexer.readers.formats.delimited import read_table
from indexer.readers.formats.tables import Record
from indexer.readers.formats.workbooks import read_sheets
from indexer.readers.kinds import Kind, kind_of
from indexer.readers.level_names import is_old, level_in_title, parse_level
from indexer.sources import Skipped

MAX_ROWS = 500_000
_SAMPLE_ROWS = 2000
_LEVEL_HEADING = re.compile("level|cefr|hsk|уровень|等级|级别", re.I)
_WORD_HEADING = re.compile("(?:head)?words?|lemmas?|слов[оа]|лемма|[单生]?词[语汇]?", re.I)
_REMARK = re.compile(r"[(（\[][^)）\]]*[)）\]]|(?<=\D)[\d¹²³]+$")
_OTHER_HEADING = re.compile("score|count|freq|rating|частот|оценк|频", re.I)
_SYLLABLE = re.compile("[\u3400-\u9fff་]")
_SENTENCE_END = re.compile(r"([.。।]|[!?！？…])[\s\"'»“”」』]*$")
_VARIANTS = re.compile("[,;/|，｜、]")
_ENDING = re.compile(r'[-–¨"]+\w{0,4}')
_ARTICLES = {
    lang: re.compile(rf"^(?:{words})(?=[^\s']+$)", re.I)
    for lang, words in {
        "de": "(?:der|die|das|sich) ",
        "en": "(?:to|an?|the) (?!(?:lot|few|little|bit)$)",
        "es": "(?:el|la|los|las) ",
        "fr": "(?:le|la|les|une?|se) |[ls]['’]",
        "it": "(?:il|lo|la|gli|le|i) |l['’]",
    }.items()
}
_LOOSE_SEPARATOR = re.compile(
    r"[\t;]|(?<!\d),|,(?!o\d)|\s+(?=(?:HSK ?|[^\W\d])?\d\S*$)(?<!HSK )", re.I
)


class ParsedLevels(NamedTuple):
    lang: str
    listed: LevelList
    skipped: list[Skipped]


class _Sheet(NamedTuple):
    name: str
    title: str
    """The sheet's or file's name, which may give all its words' level, as "HSK 1" does."""
    records: list[Record]

    def columns(self) -> list[list[str]]:
        """Returns each column's non-empty cells, from rows sampled evenly."""
        rows = [cells for _, cells in self.records[:: 1 + len(self.records) // _SAMPLE_ROWS]]
        width = max(map(len, rows), default=0)
        return [[row[n] for row in rows if n < len(row) and row[n]] for n in range(width)]


class _Row(NamedTuple):
    place: str
    word: str
    level: str


def read_levels(
    paths: Sequence[Path],
    langs: Sequence[str] = (),
    *,
    encoding: str | None = None,
    old_hsk: bool = False,
) -> ParsedLevels:
    """Merges the files into one list, in one of `langs` or else the language of its script."""
    sheets = [s for path in paths for file in files_at(path, encoding) for s in _sheets(file)]
    rows: dict[str, list[_Row]] = {}
    skipped = []
    for sheet in sheets:
        try:
            lang, found = _rows(sheet, langs)
            rows.setdefault(lang, []).extend(found)
        except InputError as error:
            skipped.append(Skipped(sheet.name, str(error)))
    source = ", ".join(path.name for path in paths)
    if not rows:
        raise InputError(
            f"{skipped[0].place}: {skipped[0].reason}" if skipped else f"{source}: empty."
        )
    if len(rows) > 1:
        raise InputError(
            f"{source}: there are lists for {' and '.join(rows)}. Name one with --lang."
        )
    ((lang, found),) = rows.items()
    words = _words(found, lang, skipped, old_hsk=old_hsk)
    return ParsedLevels(lang, LevelList(source, words), skipped)


def _words(
    rows: list[_Row], lang: str, skipped: list[Skipped], *, old_hsk: bool
) -> dict[str, Level]:
    """Maps each word to its level, the lower one if it is listed twice."""
    parse = cache(partial(parse_level, is_hsk=lang == "zh", old_hsk=old_hsk))
    fold, words = language(lang).fold, dict[str, Level]()
    for place, cell, named in rows:
        level = parse(named)
        variants = _variants(cell, lang)
        if not level or not any(variants):
            problem = f"{named[:40]!r} is not a level" if named else "it has no level"
            skipped.append(Skipped(place, problem if any(variants) else "it has no word"))
        elif is_old(level) or not old_hsk:
            for key in map(fold, filter(None, variants)):
                words[key] = min(level, words.get(key, level), key=lambda lv: (is_old(lv), lv))
    if not words:
        raise InputError("The list marks no level as HSK 2.0's, such as o3. Leave out --old-hsk.")
    return dict(sorted(words.items()))


def _variants(cell: str, lang: str) -> list[str]:
    """The words in a cell. Of "der Berg, -e" that is Berg, without its article and its plural."""
    variants = [" ".join(each.split()) for each in _VARIANTS.split(_REMARK.sub("", cell))]
    article = _ARTICLES.get(primary(lang))
    words = [each for each in variants if not _ENDING.fullmatch(each)] or variants
    if article and len(words) > 1 and article.match(words[0]):  # a plural may be a bare letter
        words = [words[0], *(each for each in words[1:] if len(each) > 2)]
    return [article.sub("", each) if article else each for each in words]


def _sheets(file: File) -> Iterator[_Sheet]:
    kind = kind_of(file)
    if kind == Kind.WORKBOOK:
        for sheet in read_sheets(file):
            yield _sheet(sheet.name, sheet.name.rpartition(", sheet ")[2], sheet.records())
    elif kind in (Kind.TABLE, Kind.PLAIN):
        table = read_table(file)
        yield _sheet(str(file), file.name.stem, table.records() if table else _loose(file))
    else:
        raise InputError(f"{file}: a level list must be a table. Save it as CSV, TSV or XLSX.")


def _loose(file: File) -> Iterator[Record]:
    """Splits lines that are not a table, such as "дом A1" or words alone."""
    for number, line in enumerate(map(str.strip, lines(file)), 1):
        is_prose = "\t" not in line and _SENTENCE_END.search(line[-20:]) and _is_sentence(line)
        cells = [line] if is_prose or parse_level(line) else _LOOSE_SEPARATOR.split(line[:1000])
        yield Record(file.line(number), [cell.strip('"') for cell in cells])


def _sheet(name: str, title: str, records: Iterator[Record]) -> _Sheet:
    stripped = (Record(place, [cell.strip() for cell in cells]) for place, cells in records)
    filled = list(islice((record for record in stripped if any(record.cells)), MAX_ROWS + 1))
    if len(filled) > MAX_ROWS:
        raise InputError(f"{name}: it is longer than the limit of {MAX_ROWS:,} rows.")
    return _Sheet(name, title, filled)


def _rows(sheet: _Sheet, langs: Sequence[str]) -> tuple[str, list[_Row]]:
    """Returns the language and rows. A level comes from a column, a heading, or the title."""
    columns = sheet.columns()
    level_at = _level_column(columns) if len(columns) > 1 else -1
    lang, word_at = _word_column(columns, level_at, langs)
    # Prose has no column of levels, and its wrapped lines are often mere fragments.
    _check_holds_words(columns[word_at], 0.25 if level_at < 0 else 0.5)
    heading, rows = level_in_title(sheet.title), list[_Row]()
    # A merged cell gives its level to the first of its rows only.
    is_grouped = level_at < 0 or 2 * len(columns[level_at]) < len(columns[word_at])
    for place, cells in sheet.records:
        word, named = (dict(enumerate(cells)).get(at, "") for at in (word_at, level_at))
        first, *others = filter(None, cells)
        heading = named if is_grouped and parse_level(named) else heading
        if is_grouped and not others and parse_level(first):
            heading = first
        elif parse_level(named or heading) and (named or rows or not _WORD_HEADING.fullmatch(word)):
            rows.append(_Row(place, word, named or heading))
        elif rows:  # what stands above the first word is a title or a header
            rows.append(_Row(place, word, named))
    if not rows:
        raise InputError("it has no column of levels, such as A1, B2, HSK 3 or 3.")
    return lang, rows


def _check_holds_words(cells: list[str], most_sentences: float) -> None:
    """Refuses sentences, since a table of pairs or a book can look like a level list."""
    sentences = [cell for cell in cells if _is_sentence(_REMARK.sub("", cell).strip())]
    if len(sentences) > most_sentences * len(cells):
        raise InputError(
            f"it holds sentences, such as {scripts.describe(sentences[0])}, and a level list holds "
            "words. Texts go in with `diglot add`."
        )


def _is_sentence(text: str) -> bool:
    """Tells a sentence from a phrase such as "в связи с тем" or "Как дела?", or from variants."""
    # A Chinese or Tibetan word has about two syllables.
    words = max(
        max(len(part.split()), len(_SYLLABLE.findall(part)) / 2) for part in text.split("/")
    )
    if text[:1].islower():
        return (words >= 7 and not _VARIANTS.search(text)) or words >= 12
    if end := _SENTENCE_END.search(text):
        return words >= (1.5 if end[1] in ".。।" else 3)
    return (words >= 4 and not _VARIANTS.search(text)) or words >= 7


def _level_column(columns: list[list[str]]) -> int:
    """Returns the index of the level column, or -1. Row numbers, counts and scores are not it."""

    def fitness(cells: list[str]) -> tuple[bool, int, bool]:
        counts = Counter(cells)
        levels = {cell: n for cell, n in counts.items() if parse_level(cell)}
        is_named = any(_LEVEL_HEADING.search(cell) for cell in cells[:5] if cell not in levels)
        has_letters = not all(map(str.isdigit, levels))
        is_numbering = len(levels) > 2 and len(counts) == len(cells) and not has_letters
        # Counts and scores go down to 0 or up past 9, or are headed as what they are.
        others = sum(n for cell, n in counts.items() if cell.isdigit() and cell not in levels)
        is_measure = not has_letters and (
            others > 2 + len(cells) / 50 or any(map(_OTHER_HEADING.search, cells[:1]))
        )
        fits = 2 * sum(levels.values()) >= max(len(cells) - 2, 1) and (
            is_named or not (is_numbering or is_measure)
        )
        return fits, is_named + 2 * has_letters, not is_numbering

    scores = [fitness(cells) for cells in columns]
    return scores.index(max(scores)) if scores and max(scores)[0] else -1


def _word_column(columns: list[list[str]], level_at: int, langs: Sequence[str]) -> tuple[str, int]:
    """Returns the word column's language and index, preferring one that a heading or HSK names."""
    is_hsk = level_at >= 0 and any(re.search(r"hsk|级|^[no]\d", c, re.I) for c in columns[level_at])
    found = []
    for at, cells in enumerate(columns):
        words = [cell for cell in cells if scripts.has_letters(cell) and not parse_level(cell)]
        # Sample the lower half, to avoid the title and header.
        sample = "\n".join(words[len(words) // 2 :])
        if at == level_at or not words or 4 * len(set(words)) < len(cells):
            continue
        guess = scripts.guess(sample)
        fitting = [lang for lang in langs or filter(None, [guess]) if scripts.fits(lang, sample)]
        is_named = any(map(_WORD_HEADING.fullmatch, cells[:5]))
        found += [(is_hsk and fitting != ["zh"], not is_named, at, fitting)] if fitting else []
    if not found:
        where = f"in {' or '.join(langs)}" if langs else "in a known language. Name it with --lang"
        raise InputError(f"it has no column of words {where}.")
    *_, at, fitting = min(found)
    if len(fitting) > 1:
        raise InputError(f"its words may be in {' or '.join(fitting)}. Say which with --lang.")
    return fitting[0], at
