"""What translators use: the sentence page, the dictionary's files, tmserver and uploads."""

import io
import json
import shutil
import subprocess
from urllib.parse import quote
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from lxml import etree, html

from diglot.cli import main
from diglot_core.editing.pairs import PairEditor
from diglot_core.store.accounts import Accounts
from diglot_core.store.policy import set_policy
from tests.editors import FIRST, add_accounts, id_of, sign_in
from tests.support import unavailable


def sdcv(folder, word):
    program = shutil.which("sdcv") or unavailable("install sdcv")
    command = [program, "-n", "-e", "-j", "-x", "--utf8-input", "--utf8-output", "-2", folder, word]
    done = subprocess.run(command, capture_output=True, env={"HOME": str(folder)}, check=False)
    return "".join(each["definition"] for each in json.loads(done.stdout.splitlines()[-1]))


def run(corpus, *words):
    done = CliRunner().invoke(main, ["--corpus", str(corpus.settings.folder), *map(str, words)])
    assert done.exit_code == 0, done.output
    return done.stdout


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
    assert page.xpath("//p[@class='translation']/mark")[0].text_content() in ("钥匙", "鑰匙")


def test_sdcv_finds_inflected_forms_with_senses_and_examples(embedded_sample, tmp_path):
    run(embedded_sample, "export", "--dictionary", tmp_path / "words.ifo")
    lines = sdcv(tmp_path, "ключами").strip().splitlines()
    assert (lines[0], lines[1][:5]) == ("ключ", "1. 钥匙")
    assert "люч" in lines[2] and "钥匙" in lines[2]  # noqa: PT018
    assert any(line[0].isdigit() and "扳手" in line for line in lines[3:])
    assert "孩子" in sdcv(tmp_path, "ребенком")


def test_the_sites_dictionaries_leave_out_hidden_pairs(client_of, small, tmp_path):
    PairEditor(small, "editor").hide(id_of(small, "Старый дом."), True)
    client = client_of(small)
    archive = ZipFile(io.BytesIO(client.get("/api/v1/dictionary?side=zh").data))
    archive.extractall(tmp_path / "dictionaries")
    assert "дом" in sdcv(tmp_path / "dictionaries", "房子")
    assert not any("Старый".encode() in archive.read(name) for name in archive.namelist())
    for kind in "tsv", "tbx":
        text = client.get(f"/api/v1/dictionary?format={kind}").text
        assert ("новый" in text, "старый" in text) == (True, False)
    assert client.get("/api/v1/dictionary?document=none").status_code == 404


NEW_HOUSE = [{"source": "Новый дом.", "target": "新 房子。", "quality": 99}]


@pytest.mark.parametrize("text", ["Новый дом", "/Новый//дом?\n", "Новый #дом%"])
def test_tmserver_answers_as_its_clients_ask(client_of, small, text):
    client, quoted = client_of(small), quote(text, safe="")
    assert client.get("/tmserver/languages/").json["targetLanguages"] == ["ru", "zh"]
    assert client.get(f"/tmserver/ru/zh_Hans/unit/{quoted}").json == NEW_HOUSE  # Weblate, Virtaal
    script = client.get(f"/tmserver/ru/zh_CN/unit/?source={quoted}&jsoncallback=_jsonp7").text
    assert json.loads(script.removeprefix("/**/_jsonp7(")[:-1]) == NEW_HOUSE  # Pootle
    assert client.get(f"/tmserver/ru/zh/unit/{quoted}?min_similarity=100").json == []
    assert client.get(f"/tmserver/ru/de/unit/{quoted}").status_code == 404
    assert client.get("/tmserver/ru/zh/unit/a?jsoncallback=alert(1)").status_code == 400


def test_a_token_reads_a_private_corpus_until_it_is_revoked(client_of, small):
    add_accounts(small, FIRST)
    set_policy(small.store.database, private=True)
    program, browser, unit = client_of(small), client_of(small), "/tmserver/ru/zh/unit/Новый дом"
    for path in unit, "/api/v1/matches?q=дом", "/api/v1/dictionary", "/api/v1/terms":
        assert program.get(path).status_code == 401
    sign_in(browser, FIRST.name)

    def new_token():
        return html.fromstring(browser.post("/tools").text).get_element_by_id("new-token").text

    old, token = new_token(), new_token()
    bearer = {"Authorization": f"Bearer {token}"}
    assert program.get(unit, auth=("token", token)).json == NEW_HOUSE
    assert "private" in program.get("/api/v1/search?q=дом", headers=bearer).cache_control
    assert program.get(unit, auth=("token", old)).status_code == 401
    assert program.get(f"{unit}?jsoncallback=f", headers=bearer).status_code == 400
    assert program.post("/api/v1/session/end", headers=bearer).status_code == 401
    assert program.post("/tools", headers=bearer).status_code == 302
    browser.post("/tools", data={"revoke": ""})
    assert program.get(unit, headers=bearer).status_code == 401
    token = new_token()
    Accounts(small.store.database).set_password(FIRST.name, "another long password")
    assert program.get(unit, auth=("token", token)).status_code == 401
    sign_in(browser, FIRST.name, "another long password")
    assert browser.post("/tools", environ_overrides={"HTTP_X_CSRFTOKEN": ""}).status_code == 400


def test_the_search_description_leads_to_a_search(client):
    (address,) = html.fromstring(client.get("/tools").text).xpath("//link[@rel='search']/@href")
    template = etree.fromstring(client.get(address).data).find("{*}Url").get("template")
    assert "钥匙" in client.get(template.replace("{searchTerms}", "ключ")).text


XLIFF = """<xliff version="1.2"><file source-language="{}" target-language="ru"><body>
<trans-unit id="1"><source>新 <g id="1">房子</g>。</source></trans-unit></body></file></xliff>"""


def test_prepare_writes_a_memory_a_glossary_and_an_analysis(small, tmp_path):
    PairEditor(small, "editor").hide(id_of(small, "Старый дом."), True)
    (file := tmp_path / "job.txt").write_text(
        "Новый дом. Старый дом.\nНовые дома.\nНовый дом.", "cp1251"
    )
    for _ in range(2):  # its own output is replaced
        lines = [line.split() for line in run(small, "prepare", file).splitlines()]
    counted = [line for line in lines[1:] if line[-1] != "0"]
    assert [line[0] for line in counted] == ["repetitions", "100%", "75-84%", "no"]
    assert {tuple(line[-2:]) for line in counted} == {("1", "2")}
    memory = etree.parse(tmp_path / "job.matches.tmx")
    assert memory.xpath("//seg/text()") == ["Новый дом.", "新 房子。"]


def test_an_upload_is_prepared_in_its_own_direction(client_of, small):
    def upload(content, **form):
        return client_of(small).post("/prepare", data={"file": (io.BytesIO(content), "a"), **form})

    archive = ZipFile(io.BytesIO(upload(XLIFF.format("zh-CN").encode("utf-16")).data))
    memory = etree.fromstring(archive.read("matches.tmx"))
    assert memory.find("header").get("srclang") == "zh"
    assert memory.xpath("//seg/text()")[:2] == ["新 房子。", "Новый дом."]
    assert archive.read("glossary.txt").decode("utf-8-sig") == "房子\tдом\n新房子\tновый дом\n"
    page = html.fromstring(upload("新 房子。".encode(), analysis="").text)
    assert page.xpath("//tr[th='100%']/td/text()") == ["1", "3"]
    for content, cause in [
        (XLIFF.format("de").encode(), "source language is de"),
        (XLIFF.encode()[:-9], "damaged"),
        (b"PK\x03\x04 a document", "of another kind"),
        (b"", "empty"),
        ("Дом.\n".encode() * 2001, "over 2000 segments"),
    ]:
        refused = upload(content)
        assert (refused.status_code, cause in refused.text) == (400, True)


def test_the_pages_and_commands_of_terminology(client_of, small):
    client = client_of(small)
    assert "房子" in client.get("/terms?document=pairs").text
    assert "房屋</mark>" in client.get("/consistency?document=pairs").text
    assert run(small, "terms").startswith("дом 5: ")
    assert "  房屋 1, in #4" in run(small, "consistency", "pairs")
    assert "[Новый] дом." in run(small, "match", "Новые дом")
    for path in "/terms", "/consistency", "/api/v1/terms/export?format=tbx":
        assert client.get(path).status_code == 200
    for path in "/terms?document=none", "/consistency?document=none":
        assert client.get(path).status_code == 404
