"""A document as a book: contents, pages and footnotes, through edits and replacements."""

import shutil

import pytest

from diglot_core.concordance.books.pages import BookRequest, open_book
from diglot_core.concordance.books.unpaired import search_unpaired
from diglot_core.corpus import Corpus
from diglot_core.editing.pairs import PairEditor
from diglot_core.languages import language
from diglot_core.model.pairs import Metadata, Pair
from diglot_core.model.settings import Settings
from diglot_core.search import Search
from diglot_core.store.edits.rows import NamedPair
from diglot_core.store.imports import drafting
from indexer.pipeline import Pipeline
from tests.support import add_files, add_rows, marked, on_engine, search

RUSSIAN = """<FictionBook xmlns:l="http://www.w3.org/1999/xlink"><body><section>
<title><p>Возвращение домой</p></title>
<poem><stanza><v>Ветер шумит над морем,</v><v>луна светит в окно.</v></stanza></poem>
<p>Вечером старик вернулся из города. Он сварил щи<a l:href="#n" type="note">1</a> и лёг спать.</p>
<p>Утром пошёл сильный дождь.</p></section></body>
<body name="notes"><section id="n"><p>Суп из капусты. Его едят с хлебом.</p></section></body>
</FictionBook>"""
CHINESE = """回家

风在海上呼啸，月亮照进窗户。

晚上老人从城里回来了。他煮了菜汤就去睡觉了。

早上下起了大雨。"""
WHOLE = (
    [("Возвращение домой", "回家")],
    [("heading", [0]), ("verse", [0, 23]), ("text", [0]), ("text", []), ("text", [0])],
    [("Он сварил щи", "Суп из капусты. Его едят с хлебом.")],
)


@pytest.fixture(scope="module")
def added(tmp_path_factory, aligner):
    folder = tmp_path_factory.mktemp("book")
    (folder / "book.ru.fb2").write_text(RUSSIAN, "utf-8")
    (folder / "book.zh.txt").write_text(CHINESE, "utf-8")
    corpus = Corpus(Settings(folder / "corpus"))
    add_files(corpus, aligner, folder / "book.ru.fb2", folder / "book.zh.txt")
    corpus.store.database.close()
    return corpus


@pytest.fixture
def book(added, tmp_path):
    return Corpus(Settings(shutil.copytree(added.settings.folder, tmp_path / "copy")))


def page_of(corpus, **place):
    return open_book(corpus, BookRequest(document="book", **place))


def ties(page):
    """Each note's sentence up to the end of its mark, and the note."""

    def text(pair, side):
        return (pair.hit.translation if side else pair.hit.match).text

    pairs = {pair.hit.id: pair for pair in page.pairs}
    return [
        (
            text(pairs[each.note.pair], side := each.note.side)[: each.note.mark[1]],
            " ".join(text(sentence, side) for sentence in each.sentences),
        )
        for each in page.footnotes
    ]


def structure(corpus):
    page = page_of(corpus)
    layout = [(pair.kind, pair.lines[0]) for pair in page.pairs]
    return [chapter.titles for chapter in page.contents], layout, ties(page)


def reword(corpus, positions, *texts):
    stored = list(corpus.store.pairs_of(corpus.store.document("book")))
    old = [NamedPair(stored[n].id, stored[n].pair) for n in positions]
    PairEditor(corpus, "anna").reword([p.id for p in old], texts, [p.version for p in old])


def stored_book(folder, rows):
    """A document with no layout, as earlier releases stored it. ¶ starts a paragraph."""
    corpus, both = Corpus(Settings(folder)), (language("ru"), language("zh"))
    pairs = [
        Pair(
            tuple(
                each.analyse(text)
                for each, text in zip(both, row.lstrip("¶").split("|"), strict=True)
            ),
            starts_paragraph=row.startswith("¶"),
        )
        for row in rows
    ]
    with drafting(corpus.store.database, "0" * 32, "old") as draft:
        draft.stage(pairs, (len(pairs), len(pairs)))
        draft.publish(Metadata("book"), ("ru", "zh"))
    return corpus


def test_markup_reaches_the_reader_and_outlives_realign(book, aligner, monkeypatch):
    assert structure(book) == WHOLE
    monkeypatch.setitem(vars(aligner), "signature", "another")
    assert len(list(Pipeline(book, aligner).realign())) == 1
    assert structure(book) == WHOLE


def test_a_books_own_export_replaces_it_without_loss(book, aligner):
    rows = [(pair.hit.match.text, pair.hit.translation.text) for pair in page_of(book).pairs]
    add_rows(book, aligner, [*rows, ("Конец.", "完。")], title="book", replace=True)
    assert structure(book) == (WHOLE[0], [*WHOLE[1], ("text", [])], WHOLE[2])


def test_the_layout_follows_an_editors_text(book):
    joined = "Вечером дед вернулся из города. Он быстро сварил щи и лёг спать."
    reword(book, [2, 3], (joined, "晚上老人从城里回来了。他煮了菜汤就去睡觉了。"))
    reword(
        book,
        [1],
        ("Злой ветер шумит над морем,", "风在海上呼啸，"),
        ("луна светит в окно.", "月亮照进窗户。"),
    )
    reword(book, [0], ("Дорога назад", "回家"))
    assert structure(book) == (
        [("Дорога назад", "回家")],
        [("heading", [0]), ("verse", [0]), ("verse", [0]), ("text", [0]), ("text", [0])],
        [(joined.removesuffix(" и лёг спать."), WHOLE[2][0][1])],
    )


def test_hidden_headings_and_notes_are_not_shown(book):
    page = page_of(book)
    for pair_id in page.contents[0].pair, page.footnotes[0].note.sentences[1]:
        PairEditor(book, "anna").hide(pair_id, True)
    assert structure(book) == ([], WHOLE[1][1:], [("Он сварил щи", "Суп из капусты.")])
    assert not search_unpaired(book, Search("хлеб")).total


def test_notes_are_searched_only_on_request(added, search_url):
    corpus = on_engine(added, search_url)
    (hit,) = search_unpaired(corpus, Search("из капуста")).hits
    assert marked(hit.match) == ["из капусты"]
    assert open_book(corpus, BookRequest(hit.id)).footnotes[0].sentences[0].hit.id == hit.id
    assert not search_unpaired(corpus, Search("дождь")).total
    assert not search(corpus, "капуста").total
    assert search(corpus, '[word!="дом"]', side="ru").total == 5


def test_an_old_corpus_gets_its_chapters_and_notes_from_its_text(tmp_path):
    filling = ["¶Он шёл.|他走着。", *["Шёл дождь.|下雨了。"] * 11]
    rows = [
        "¶ЧАСТЬ ПЕРВАЯ|", "¶I|一", "¶Маяк|灯塔", "¶Ваня и Петя спали.|瓦尼亚①和别佳〔２〕睡了。",
        "¶|①伊万的爱称。", "|很常见。", "¶|61", "¶Он сказал merci1 и ушёл.|他道了谢。",
        "¶1 Спасибо (франц.)|", "¶Том толстый.|汤姆很胖。", "¶[7 - Имя.]|",
        "¶2 года прошло.|", "¶Adieu.|再见。", "2|", "¶2 Прощай.|", *filling,
        "¶Глава 2. Шторм|", "¶|第二章 风暴", *filling * 4, "¶|〔２〕彼得的爱称。",
    ]  # fmt: skip
    corpus = stored_book(tmp_path, rows)
    page = page_of(corpus)
    assert [(each.level, *each.titles) for each in page.contents] == [
        (1, "ЧАСТЬ ПЕРВАЯ", ""),
        (2, "I · Маяк", "一 · 灯塔"),
        (2, "Глава 2. Шторм", "第二章 风暴"),
    ]
    assert ties(page) == [
        ("瓦尼亚①", "①伊万的爱称。 很常见。"),
        ("瓦尼亚①和别佳〔２〕", "〔２〕彼得的爱称。"),
        ("Он сказал merci1", "1 Спасибо (франц.)"),
        ("Том толстый.", "[7 - Имя.]"),
        ("2", "2 Прощай."),
    ]
    pages = [page_of(corpus, page=number) for number in range(1, page.pages + 1)]
    assert [each.start for each in pages] == [0, rows.index("¶Глава 2. Шторм|")]
    shown = [pair for each in pages for pair in each.pairs]
    shown += [sentence for each in page.footnotes for sentence in each.sentences]
    assert sorted(pair.hit.position for pair in shown) == list(range(len(rows)))
