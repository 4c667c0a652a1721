import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diglot_core.languages import language
from diglot_core.model.pairs import MAX_TOKENS
from indexer.sentences import TextKind, presplit, split_text
from indexer.sentences.bead import MAX_SENTENCES
from tests.support import SAMPLE


def texts(text, tag):
    return [sentence.text for sentence in split_text(text, language(tag))]


def lighthouse(tag):
    return (SAMPLE / f"lighthouse.{tag}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("tag", "marked"),
    [
        ("ru", "Это корпус Б. |Вход слева."),
        ("ru", "Пришёл А. Блок."),
        ("ru", "Это план А. С. Пушкина."),
        ("ru", "— Идём! — сказал он."),
        ("ru", "- Идём? - Спросил он. |- Нет."),
        ("ru", "-- Пора,-- сказал он.|-- Идём."),
        ("ru", "«Идём!» — сказал он. |Они ушли."),
        ("ru", "В 1905 г. он жил на ул. Мира. |Потом уехал."),
        ("zh", "“走吧！”他说。"),
        ("zh", "“走吧！”他说。|“天黑了。”"),
        ("zh", "“走吧。”|他们走了。"),
        ("zh", "“走吧。”|她问：“去哪儿？”"),
        ("zh", '他说："走吧！"|"好。"'),
        ("zh", "他读过《怎么办？》这本书。|真的吗？！|真的。"),
        ("zh", "圆周率约为3.14。|他……不知道。①|我知道。"),
        ("en", "Mr. Smith came at 5 p.m. on Monday. |He left."),
        ("en", '"Go!" he said. |She went.'),
    ],
)
def test_sentence_ends(tag, marked):
    assert texts(marked.replace("|", ""), tag) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("tag", "text", "sentences"),
    [
        ("ru", "Он открыл\r\nокно.", ["Он открыл окно."]),
        ("zh", "他打开了窗\r\n户。", ["他打开了窗户。"]),
        ("ru", "Он от-\nкрыл окно.", ["Он открыл окно."]),
        ("ru", "Пришёл кто-\nто чужой.", ["Пришёл кто-то чужой."]),
        ("ru", "Я люблю мо\u00ad\nре.", ["Я люблю море."]),
        ("zh", "噢 , 看看 我吧 ! 我是 John Smith 。", ["噢,看看我吧!", "我是John Smith。"]),
        (
            "en",
            "Buy some milk\nCall the doctor\nGo home",
            ["Buy some milk", "Call the doctor", "Go home"],
        ),
        ("ru", " \n\n", []),
    ],
)
def test_lines(tag, text, sentences):
    assert texts(text, tag) == sentences


@pytest.mark.parametrize(("tag", "width"), [("ru", 66), ("zh", 28)])
@pytest.mark.parametrize(
    ("indent", "line_end", "paragraph_end"),
    [("    ", "\n", "\n"), ("", " \n", "\n\n"), ("    ", "\n\n", "\n\n")],
    ids=["indents", "blank lines", "double spacing"],
)
def test_wrapping_changes_nothing(tag, width, indent, line_end, paragraph_end):
    wrapped = paragraph_end.join(
        line_end.join(
            textwrap.wrap(paragraph, width, initial_indent=indent, break_on_hyphens=False)
        )
        for paragraph in lighthouse(tag).split("\n\n")
    )
    assert split_text(wrapped, language(tag)) == split_text(lighthouse(tag), language(tag))


def test_the_foot_of_a_page_does_not_tear_a_sentence():
    page = (
        "他们的村子坐落在一条大河的旁边，河上\n"
        "有一座很老的木桥。瓦尼亚①每天早晨都\n\n"
        "①伊万的爱称。\n\n12\n\n"
        "从这座桥上走过，到对岸的学校里去念书，\n\n"
        "傍晚再走回来。\n"
    )
    assert [(s.text[:3], s.text[-4:], s.kind) for s in split_text(page, language("zh"))] == [
        ("他们的", "的木桥。", TextKind.BODY),
        ("瓦尼亚", "走回来。", TextKind.BODY),
        ("①伊万", "的爱称。", TextKind.NOTE),
        ("12", "12", TextKind.NOTE),
    ]


def test_an_inline_note_moves_to_the_end_of_its_paragraph():
    sentences = split_text("Он ел щи[1 - Суп из капусты] и молчал. Все ждали.", language("ru"))
    assert [(s.text, s.kind) for s in sentences] == [
        ("Он ел щи и молчал.", TextKind.BODY),
        ("Все ждали.", TextKind.BODY),
        ("[1 - Суп из капусты]", TextKind.NOTE),
    ]


def test_numbered_paragraphs_are_not_notes():
    sentences = split_text("[1] Он пришёл.\n[2] Она ушла.\n[3] Стемнело.", language("ru"))
    assert {sentence.kind for sentence in sentences} == {TextKind.BODY}


def test_headings_and_paragraphs():
    text = "Глава 1. Маяк\nОн пришёл. Стемнело.\n\nII\n\nЧасть пути он шёл пешком."
    assert [(s.kind, s.starts_paragraph) for s in split_text(text, language("ru"))] == [
        (TextKind.HEADING, True),
        (TextKind.BODY, True),
        (TextKind.BODY, False),
        (TextKind.HEADING, True),
        (TextKind.BODY, True),
    ]


@pytest.mark.parametrize(
    ("tag", "piece", "end"),
    [("ru", "и он шёл, ", ","), ("zh", "他走啊走，", "，"), ("en", "on ", "n")],
)
def test_an_endless_sentence_is_cut(tag, piece, end):
    for sentence in texts(piece * 1500, tag):
        assert sentence.endswith(end)
        assert len(language(tag).analyse(sentence).tokens) <= MAX_TOKENS // MAX_SENTENCES


def test_presplit_keeps_every_line():
    assert [s.text for s in presplit("a\r\n\n b\x0cc\u2028d \n")] == ["a", "", "b\x0cc\u2028d"]
    assert presplit("") == []


PIECES = [
    *'\n\n\n  .!?…。！“”"()①—,，\u200b',
    *[
        "\n\n",
        "    ",
        "Он",
        "шёл",
        "А",
        "他说",
        "窗户",
        "Mr",
        "12",
        "II",
        "Глава 1",
        "[1 - да]",
        "𠮷",
    ],
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.sampled_from(["ru", "zh", "en"])
)
def test_no_character_is_lost(text, tag):
    sentences = texts(text, tag)
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert sorted("".join("".join(sentences).split())) == sorted("".join(text.split()))
