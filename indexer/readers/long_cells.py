"""Decides how a table's cells of many sentences are to be paired, from how common they are."""

from dataclasses import replace
from itertools import islice

from diglot_core.languages import Language, Languages, languages
from diglot_core.model.pairs import MAX_TOKENS, SIDES
from indexer.readers import limits
from indexer.readers.files import check_size
from indexer.readers.scripts import has_letters
from indexer.sources import InputRow, PairSource, Skipped, TextSource

_SAMPLE_ROWS = 500
_SEVERAL, _MANY = 3, 8
"""Sentences on each side. Even a table of sentences has a row of several here and there."""
_FEWEST_PARAGRAPHS, _PARAGRAPH_SHARE, _SEVERAL_SHARE = 10, 0.25, 0.15


def by_sentence(source: PairSource) -> PairSource | TextSource:
    """Reads a table of paragraphs as two texts. In one of sentences, only long cells are split."""
    both = languages(source.langs)
    rows = list(islice((row for row in source.rows() if isinstance(row, InputRow)), _SAMPLE_ROWS))
    if any(row.gold for row in rows):
        return source
    counts = [max(min(map(_sentences, row.texts, both)), 1) for row in rows]
    paragraphs = sum(count > 1 for count in counts)
    in_several = sum(count for count in counts if count >= _SEVERAL) / sum(counts)
    is_prose = paragraphs >= max(_FEWEST_PARAGRAPHS, _PARAGRAPH_SHARE * len(rows))
    if is_prose or (in_several > 0.5 and any(is_too_long(row.texts, both) for row in rows)):
        return _as_texts(source)
    least = 2 if in_several > 0.5 else _SEVERAL if in_several > _SEVERAL_SHARE else _MANY
    return replace(source, split_from=least)


def is_too_long(texts: tuple[str, str], both: Languages) -> bool:
    longest = max(map(len, texts))
    if not MAX_TOKENS < longest <= 50 * MAX_TOKENS:
        return longest > MAX_TOKENS
    return any(len(both[side].analyse(texts[side]).tokens) > MAX_TOKENS for side in SIDES)


def _sentences(text: str, language: Language) -> int:
    return sum(has_letters(text[start:end]) for start, end in language.split(text))


def _as_texts(source: PairSource) -> TextSource:
    """Each cell becomes a paragraph, which the sentence aligner then takes as a cue."""
    cells: list[tuple[str, str]] = []
    skipped, size = [], 0
    for row in source.rows():
        if isinstance(row, Skipped):
            skipped.append(row)
        # The partner of a lone cell may be in the next row.
        if texts := row.half if isinstance(row, Skipped) else row.texts:
            cells.append(texts)
            size += sum(len(text.encode()) for text in texts)
            check_size(row.place, size, limits.WHOLE_BYTES)
    left, right = ("\n\n".join(filter(None, side)) for side in zip(*cells, strict=True))
    table = replace(source, split_from=_SEVERAL)
    return TextSource(
        source.metadata, source.langs, (left, right), skipped, columns=source.columns, table=table
    )
