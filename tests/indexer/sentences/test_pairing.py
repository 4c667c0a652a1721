from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diglot_core.languages import languages
from diglot_core.model.errors import InputError
from indexer.sentences import InputSentence, TextKind, pair_sentences, presplit, split_text, windows
from tests.support import SAMPLE

RU_ZH = languages(("ru", "zh"))
STORY = [
    split_text((SAMPLE / f"lighthouse.{each.tag}.txt").read_text(encoding="utf-8"), each)
    for each in RU_ZH
]
ROWS = [line.split("\t") for line in (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()[1:]]
Random(0).shuffle(ROWS)  # neighbours in the file share their words


def everyday(side, *numbers):
    return [InputSentence(ROWS[n][side]) for run in numbers for n in run]


def pairs_of(beads):
    return [[side.text for side in bead.sides] for bead in beads if bead.left and bead.right]


def outline(beads):
    return [
        (b.left.start, b.right.start, str(b), pytest.approx(b.confidence, abs=0.02)) for b in beads
    ]


@pytest.fixture(scope="module")
def pair(aligner):
    def run(left, right, langs=RU_ZH, start=(0, 0)):
        beads = list(pair_sentences(left, right, langs, aligner.encoder, start=start))
        at = start
        for bead in beads:
            assert (bead.left.start, bead.right.start) == at
            at = bead.left.stop, bead.right.stop
            check(bead, (left, right), langs)
        assert at == (len(left), len(right))
        return beads

    return run


def check(bead, texts, langs):
    assert 0 <= bead.confidence <= 1
    assert (bead.encodings is not None) == bool(bead.left and bead.right)
    assert bead.encodings or len(bead.left) + len(bead.right) == 1
    for n, (numbers, side) in enumerate(zip((bead.left, bead.right), bead.sides, strict=True)):
        parts = [langs[n].analyse(texts[n][number].text) for number in numbers]
        assert side.text == (" " if langs[n].spaced else "").join(part.text for part in parts)
        assert list(map(side.form, side.tokens)) == [p.form(t) for p in parts for t in p.tokens]
        assert not bead.encodings or bead.encodings[n].words == len(side.tokens)


@pytest.fixture
def small_windows(monkeypatch):
    monkeypatch.setattr(windows, "_WORDS", 900)
    monkeypatch.setattr(windows, "_LONG_GAP", 600)


def test_a_story(pair):
    beads = pair(*STORY)
    pairs = pairs_of(beads)
    assert pairs[0] == ["Ключ от маяка", "灯塔的钥匙"]
    assert pairs[-1] == ["Маяк горел.", "灯塔亮着。"]
    assert [
        "Мыс медленно таял за кормой, а впереди лежал большой незнакомый мир.",
        "石岬在船尾渐渐隐去。前方是一个广阔而陌生的世界。",
    ] in pairs
    assert [bead.sides[1].text[:3] for bead in beads if not bead.encodings] == ["译者注", "这两处"]
    assert [bead.starts_paragraph for bead in beads[:3]] == [True, True, False]


def test_the_order_of_the_texts_does_not_matter(pair):
    mirrored = [bead.mirrored() for bead in pair(*STORY[::-1], RU_ZH[::-1])]
    assert outline(mirrored) == outline(pair(*STORY))


def test_a_preface_and_a_missing_chapter_stay_unpaired(pair):
    beads = pair(everyday(0, range(40, 170)), everyday(1, range(90), range(130, 170)))
    assert pairs_of(beads) == ROWS[40:90] + ROWS[130:170]


def test_a_translation_of_one_part(pair):
    assert pairs_of(pair(everyday(0, range(380)), everyday(1, range(200, 230)))) == ROWS[200:230]


def test_each_text_has_its_own_preface(pair):
    left, right = everyday(0, range(40)) + STORY[0], everyday(1, range(50, 80)) + STORY[1]
    assert pairs_of(pair(left, right)) == pairs_of(pair(*STORY))


@pytest.mark.usefixtures("small_windows")
def test_windows_join_up_and_a_run_resumes_anywhere(pair):
    left, right = everyday(0, range(150)), everyday(1, range(50), range(100, 150))
    left.insert(20, InputSentence(""))
    beads = pair(left, right)
    assert pairs_of(beads) == ROWS[:50] + ROWS[100:150]
    for n in (1, 20, 21, 27, 55, 75, 101, 126, len(beads) - 1):
        start = beads[n].left.start, beads[n].right.start
        assert outline(pair(left, right, start=start)) == outline(beads[n:])
    assert pair(left, right, start=(len(left), len(right))) == []


@pytest.mark.parametrize("size", [8, 60, 380])
def test_unrelated_texts_are_refused(aligner, size):
    with pytest.raises(InputError, match="do not look like translations"):
        pair_sentences(STORY[0][:size], everyday(1, range(size)), RU_ZH, aligner.encoder)


def test_an_empty_text_is_refused(pair):
    with pytest.raises(InputError, match="both hold text"):
        pair(STORY[0], presplit("\n\n"))


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_short_translation_passes(pair, size):
    for start in range(0, 30, size):
        numbers = range(start, start + size)
        assert pairs_of(pair(everyday(0, numbers), everyday(1, numbers))) == ROWS[start:][:size]


def test_confidence_tells_a_right_pair_from_a_wrong_one(pair):
    (right,), (wrong,) = (pair(STORY[0][1:2], STORY[1][n : n + 1]) for n in (1, 30))
    assert wrong.confidence < 0.5 < 0.9 < right.confidence


def test_blank_lines_notes_and_endless_lines_stand_alone(pair):
    left = presplit("Я люблю море.\n\n\u200b\n" + "да " * 2001 + "\nГде мои ключи?\n")
    right = [
        InputSentence("我爱大海。"),
        InputSentence("①大海", kind=TextKind.NOTE),
        InputSentence("我的钥匙在哪儿？"),
    ]
    assert [str(bead) for bead in pair(left, right) if bead.encodings] == ["[0]:[0]", "[4]:[2]"]


EXTRAS = st.lists(
    st.tuples(st.integers(0, 20), st.sampled_from(["", "…", "12", "* * *", "𪚥", "Да.", "嗯。"])),
    max_size=6,
)


@settings(max_examples=25)
@given(st.integers(0, 300), EXTRAS, EXTRAS)
def test_every_sentence_lands_in_exactly_one_bead(pair, start, left_extras, right_extras):
    texts = [everyday(side, range(start, start + 15)) for side in (0, 1)]
    for text, extras in zip(texts, (left_extras, right_extras), strict=True):
        for at, extra in extras:
            text.insert(at, InputSentence(extra))
    pair(*texts)
