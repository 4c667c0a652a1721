import pytest
from lxml import html

from portal.pages.trimming import trimmed_parts


def get(client, path="/search", **parameters):
    return html.fromstring(client.get(path, query_string=parameters, follow_redirects=True).text)


def texts(page, selector):
    return [element.text_content() for element in page.xpath(selector)]


def test_marks_are_code_points_and_text_stays_text(client_of, corpus_of):
    client = client_of(corpus_of(("Ёсида <b>любит</b> чай.", "𠮷田爱喝茶。")))
    page = get(client, q="茶")
    assert texts(page, "//mark") == ["茶", "чай"]
    assert texts(page, "//*[@class='pair']/p") == ["𠮷田爱喝茶。", "Ёсида <b>любит</b> чай."]
    assert texts(get(client, q="茶", swap=1), "//mark") == ["чай", "茶"]


def test_the_counts_of_compounds_open_their_pairs(client_of, corpus_of):
    client = client_of(corpus_of(("Не бей его!", "别打他！"), ("Открой окно.", "打开窗户。")))
    page = get(client, q="打", context="请打开门。")
    assert texts(page, "//*[@class='context-phrase']/*")[1:] == ["打开", "открыть"]
    assert texts(page, "//*[@class='phrases']//li/*") == ["打开", "откры\u0301ть", "1"]
    opened = {
        link.text: texts(
            html.fromstring(client.get("/search" + href).text), "//*[@class='pair']/p[1]"
        )
        for link in get(client, q="打").xpath("//*[contains(@class, 'places')]/a")[1:]
        for href in [link.get("href").partition("#")[0]]
    }
    assert opened == {"The word itself: 1": ["别打他！"], "Inside longer words: 1": ["打开窗户。"]}


def test_another_language_pair(client_of, corpus_of):
    client = client_of(
        corpus_of(("Das Haus ist alt.", "La maison est vieille."), langs=("de", "fr"))
    )
    assert texts(get(client, "/"), "//h1") == ["German ⇄ French"]
    assert texts(get(client, q="maisons"), "//mark") == ["maison", "Haus"]
    assert "pinyin" not in get(client, q="Haus").text_content()


def test_wylie_is_explained_only_beside_tibetan(client_of, corpus_of, client):
    tibetan = client_of(corpus_of(("ང་ཆུ་འཐུང་གི་ཡོད།", "我喝水。"), langs=("bo", "zh")))
    assert texts(get(tibetan, q="chu"), "//*[contains(@class, 'read-as')]/span") == ["chu", "ཆུ"]
    assert "Wylie" in tibetan.get("/help").text
    assert "Wylie" not in client.get("/help").text
    assert "Read as" not in client.get("/search?q=cha").text


def test_paging_shows_each_pair_once(client):
    page = get(client, q="ключ")
    (more,) = page.xpath("//a[@rel='next']/@href")
    rest = html.fromstring(client.get("/search" + more.partition("#")[0]).text)
    pairs = texts(page, "//*[@class='pair']") + texts(rest, "//*[@class='pair']")
    assert len(set(pairs)) == client.get("/api/v1/search?q=ключ").json["total"]


@pytest.mark.parametrize("spaced", [True, False])
def test_a_long_text_is_trimmed_around_its_highlight(spaced):
    text = "слово " * 100
    (start, before), (after, end) = trimmed_parts(text, [(300, 305)], spaced=spaced)
    assert 0 == start < before < 300 < 305 < after < end == len(text)


def test_an_entry_lists_its_senses_each_with_an_example(client):
    page = get(client, q="ключ")
    senses = page.xpath("//ol[@class='senses numbered']/li")
    words = [sense.xpath(".//*[@class='term']//b/text()") for sense in senses]
    assert words[0][0] == "钥匙"
    assert ["扳手"] in words
    for sense, (lead, *_) in zip(senses, words, strict=True):
        assert texts(sense, ".//*[@class='sample']/*[@lang='zh']/strong") == [lead]
    fitted = get(client, q="ключ", context="Слесарь открутил болт ключом.")
    assert texts(fitted, "//*[@class='term']//b")[0] == "扳手"
