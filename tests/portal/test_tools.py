"""What translators use: the sentence page, the dictionary's files, tmserver and uploads."""

from lxml import html


def test_a_pasted_sentence_shows_its_matches_and_terms(client):
    query = {"q": "Я потерял ключ от <b>гаража</b>."}
    page = html.fromstring(client.get("/sentence", query_string=query).text)
    assert not page.xpath("//main//b[not(@class)]")
    assert "钥匙" in page.xpath("//ul[contains(@class, 'known-terms')]")[0].text_content()
    old = client.get("/api/v1/search?q=ключ от").json["hits"][0]["match"]["text"]
    query = {"q": old.replace("ключ", "пульт").replace("Ключ", "Пульт")}
    page = html.fromstring(client.get("/search", query_string=query, follow_redirects=True).text)
    best = client.get("/api/v1/matches", query_string=query).json["matches"][0]
    assert page.xpath("//b[@class='score']/text()")[0] == f"{best['score']}%"
    assert page.xpath("//p[@class='translation']/mark")[0].text_content() == "钥匙"
