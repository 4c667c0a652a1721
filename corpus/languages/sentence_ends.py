"""Where sentences end. Each function takes one paragraph."""

import razdel
import sentencex

from corpus.types import Span


def split_generic(paragraph: str, tag: str) -> list[Span]:
    found = sentencex.get_sentence_boundaries(tag.split("-")[0], paragraph)
    return [(sentence["start_index"], sentence["end_index"]) for sentence in found]


def split_russian(paragraph: str) -> list[Span]:
    return [(sentence.start, sentence.stop) for sentence in razdel.sentenize(paragraph)]


def split_chinese(paragraph: str) -> list[Span]:
    return split_generic(paragraph, "zh")
