import pytest
from xlsxwriter import Workbook

from diglot_core.model.errors import InputError
from indexer.readers.levels import read_levels

RUSSIAN = {"дом": "A1", "еще раз": "A2", "ключ": "B1"}
CHINESE = {"家": "HSK 1", "钥匙": "HSK 4", "呵护": "HSK 7–9"}


@pytest.fixture
def read(tmp_path):
    def names(text, name="list.csv", encoding="utf-8", langs=("ru", "zh"), **options):
        (tmp_path / name).write_text(text, encoding)
        reading = read_levels([tmp_path / name], langs, **options)
        return {word: level.name for word, level in reading.listed.words.items()}, reading.skipped

    return names


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "word\tcefr\tpos\nдом\tA1\tn\nещё раз\tA2\tadv\nключ\tB2\tn\nключ\tB1\tn\n"),
        ("a.csv", "Лексический минимум\n\n№;Уровень;Слово\n1;А1;До́м\n2;а2;ещё раз\n\n3;В1;ключ"),
        ("a.csv", '"дом","house","A1"\r\n"ещё  раз","again","A2.1"\r\n"ключ (м.)","key","B1, B2"'),
        ("a.csv", "pos,lemma,level\nсущ,дом,A1\nнар,ещё раз,A2\nсущ,ключ,B1\n"),
        ("a.txt", "дом A1\nещё раз A2\nключ B1\n"),
        ("a.txt", "дом,A1\nещё раз,A2\nключ,B1\n"),
        ("a.txt", "A1\nдом\n\nУровень A2:\nещё раз\n\nB1\nключ\n"),
    ],
)
def test_russian_lists_as_people_save_them(read, name, text):
    assert read(text, name) == (RUSSIAN, [])
    assert read(text, name, "utf-16") == (RUSSIAN, [])


@pytest.mark.parametrize(
    "text",
    [
        'word,levels\n家,"n1,o1"\n钥匙,"o3,n4"\n呵护,n7\n',
        "word;levels\n家;n1,o1\n钥匙;n4,o3\n呵护;n7\n",
        "перевод,汉字,pinyin,HSK\nдом,家,jiā,1\nключ,鑰匙,yàoshi,4\nберечь,呵护,hēhù,7-9\n",
        "序号,等级,词语\n1,一级,家（名）\n2,四级,钥匙\n3,七—九级,呵护\n",
    ],
)
def test_chinese_lists_as_people_save_them(read, text):
    assert read(text) == (CHINESE, [])


def test_a_sheet_or_a_file_for_each_level(tmp_path):
    with Workbook(tmp_path / "hsk.xlsx") as workbook:
        for word, level in CHINESE.items():
            workbook.add_worksheet(level).write_column(0, 0, ["Word", word])
            (tmp_path / f"{level}.txt").write_text(word, "utf-8")
    for paths in [tmp_path / "hsk.xlsx"], list(tmp_path.glob("*.txt")):
        lang, listed, skipped = read_levels(paths)
        assert (lang, skipped) == ("zh", [])
        assert {word: level.name for word, level in listed.words.items()} == CHINESE


def test_merged_cells_give_their_level_to_every_row(read):
    words, _ = read("A1,дом\n,чай\n,мир\nB1,ключ\n,замок\n,дверь\n")
    assert list(words.values()).count("A1") == list(words.values()).count("B1") == 3


def test_the_two_editions_of_hsk_are_never_confused(read):
    text = "阿姨\tn4,o3\n呵\to6\n哎\tn7\n"
    assert read(text, "a.tsv")[0] == {"阿姨": "HSK 4", "呵": "HSK 6 (2.0)", "哎": "HSK 7–9"}
    assert read(text, "a.tsv", old_hsk=True)[0] == {"阿姨": "HSK 3 (2.0)", "呵": "HSK 6 (2.0)"}


def test_bad_rows_are_named(read):
    words, skipped = read("word,level\nдом,A1\nчай,easy\nмир,\n,B1\nключ,B1\n")
    assert list(words) == ["дом", "ключ"]
    assert [(each.place[-6:], each.reason) for each in skipped] == [
        ("line 3", "'easy' is not a level"),
        ("line 4", "it has no level"),
        ("line 5", "it has no word"),
    ]


@pytest.mark.parametrize(
    ("text", "langs", "message"),
    [
        ("1,дом\n2,чай\n3,мир\n4,ключ\n", ("ru", "zh"), "no column of levels"),
        ("Haus,A1\nTee,A1\n", ("ru", "zh"), "no column of words in ru or zh"),
        ("Haus,A1\nTee,A1\n", ("de", "fr"), "--lang"),
        ("", ("ru", "zh"), "empty"),
    ],
)
def test_what_is_no_list_is_refused(read, text, langs, message):
    with pytest.raises(InputError, match=message):
        read(text, langs=langs)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "ru\tzh\tlevel\nНовый дом.\t新房子。\tA1\nЯ пью чай.\t我喝茶。\tA2\n"),
        (
            "a.tsv",
            "1\t我喝茶。\tЯ пью чай.\n1\t你住在哪里呢？\tГде ты живёшь?\n2\t新房子。\tНовый дом.\n",
        ),
        ("A1.tsv", "Я хочу выпить чаю\t我想喝茶\nМы живём в Москве\t我们住在莫斯科\n"),
        ("a.txt", "1\nУтром, когда рассвело, он ушёл.\nДа, конечно, так и было.\n2\nВот и всё.\n"),
    ],
)
def test_sentences_are_no_list(read, name, text):
    with pytest.raises(InputError, match="holds sentences"):
        read(text, name)


@pytest.mark.parametrize(
    "text",
    [
        "source,target,score\nкофеем,кофе,2\nнаскоро,быстро,2\nочи,глаза,1\n",
        "и\t90\nдом\t31\nчай\t12\nмир\t3\nключ\t2\nзамок\t1\nдверь\t1\nслон\t1\n",
    ],
)
def test_scores_and_counts_are_no_levels(read, text):
    with pytest.raises(InputError, match="no column of levels"):
        read(text)


def test_phrases_glosses_and_examples_do_not_spoil_a_list(read):
    phrases = "Как дела?", "Доброе утро!", "и т. д.", "в связи с тем что", "делать из мухи слона"
    rows = (f"{phrase}\tB1\tThis is what it means.\tВот пример к нему.\n" for phrase in phrases)
    assert len(read("".join(rows), "a.tsv")[0]) == 5
    assert len(read("不好意思\tHSK 2\n一分钱一分货\tHSK 6\n你好！\tHSK 1\n", "a.tsv")[0]) == 3


@pytest.mark.parametrize(
    ("name", "text", "lang", "words"),
    [
        ("ru-A1.txt", "дом\nключ\n", "ru", "дом ключ"),
        (
            "Wortliste_A1_2024.txt",
            "der Berg, -e\ndas Haus, ¨-er\nsich freuen\n",
            "de",
            "berg freuen haus",
        ),
        ("a.tsv", "der Berg, -e\tA1\nder Apfel, Ä\tA1\ndie\tA1\n", "de", "apfel berg die"),
        ("a.tsv", "l’eau\tA1\nla mer\tA1\nil y a\tA1\n", "fr", "eau il y a mer"),
    ],
)
def test_a_textbooks_list(read, name, text, lang, words):
    levels, skipped = read(text, name, langs=(lang,))
    assert (" ".join(levels), set(levels.values()), skipped) == (words, {"A1"}, [])
