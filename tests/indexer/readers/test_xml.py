from pathlib import Path

import pytest

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from tests.indexer.readers.support import PAIRS, pair_source, pairs, skipped, write

RU_ZH = "ru", "zh"


def unit(*variants: tuple[str, str]) -> str:
    inside = "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in variants)
    return f"<tu>{inside}</tu>\n"


def tmx(units: str, prolog: str = "") -> str:
    return f'{prolog}<tmx version="1.4"><header/><body>\n{units}</body></tmx>'


UNITS = "".join(unit(("ru", russian), ("zh", chinese)) for russian, chinese in PAIRS)


def test_tmx_sides_are_picked_by_tag_and_markup_is_not_text(tmp_path: Path) -> None:
    units = unit(
        ("zh-CN", '我们<bpt i="1">&lt;b></bpt>爱<ept i="1">&lt;/b></ept>大海。'),
        ("en", "We love the sea."),
        ("RU-ru", "Мы <hi>любим</hi><ph>&lt;br/></ph>мо<!-- x -->ре<ph>{1}</ph>."),
    )
    path = write(tmp_path / "a.tmx", tmx(units + unit(("en", "Yes"), ("ru", "Да"))))
    assert pairs(path, langs=RU_ZH) == [PAIRS[2]]
    assert skipped(path, corpus_langs=RU_ZH) == [("line 3", "it has no zh text")]


def test_each_translation_in_a_unit_is_a_pair(tmp_path: Path) -> None:
    units = unit(("ru", "Язык"), ("zh-CN", "语言"), ("zh-TW", "語言"), ("zh-CHS", "语言"))
    assert pairs(write(tmp_path / "a.tmx", tmx(units))) == [("Язык", "语言"), ("Язык", "語言")]


@pytest.mark.parametrize(
    ("declared", "actual", "option"),
    [
        ("UTF-16", "utf-16", None),
        ("UTF-8", "utf-16", None),
        ("UTF-8", "utf-8-sig", None),
        ("GB18030", "gb18030", None),
        ("UTF-16", "utf-8", None),
        ("UTF-8", "gb18030", "gb18030"),
    ],
)
def test_encodings(tmp_path: Path, declared: str, actual: str, option: str | None) -> None:
    content = tmx(UNITS, f'<?xml version="1.0" encoding="{declared}"?>\n')
    assert pairs(write(tmp_path / "a.xml", content, actual), encoding=option) == PAIRS


@pytest.mark.parametrize("copies", [0, 2000])
def test_what_xml_forbids_is_mended(tmp_path: Path, copies: int) -> None:
    faulty = unit(("ru", "Кто&#x1E;то при\x1fшёл&#11;в&nbsp;AT&T&#33;"), ("zh", "朱镕基來了。"))
    content = tmx(UNITS + faulty * (copies + 1), '<?xml version="1.0" encoding="GB2312"?>')
    mended = "Кто-то пришёл в\xa0AT&T!", "朱镕基來了。"
    assert pairs(write(tmp_path / "a.tmx", content, "gbk")) == PAIRS + [mended] * (copies + 1)


def test_a_cut_off_file_is_refused_before_any_row_is_given(tmp_path: Path) -> None:
    with pytest.raises(InputError, match=r"a\.tmx, line 4: the XML is cut off"):
        pair_source(write(tmp_path / "a.tmx", tmx(UNITS)[:-40]))


def test_a_file_s_own_entities_are_read_and_its_dtd_is_not(tmp_path: Path) -> None:
    write(tmp_path / "tmx14.dtd", "not a DTD")
    prolog = '<!DOCTYPE tmx SYSTEM "tmx14.dtd" [<!ENTITY sea "Море">]>'
    path = write(tmp_path / "a.tmx", tmx(unit(("ru", "&sea;"), ("zh", "海")), prolog))
    assert pairs(path) == [("Море", "海")]


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY other SYSTEM "{folder}/other.txt">]', 'SYSTEM "{folder}/other.dtd"']
)
def test_other_files_are_never_read(tmp_path: Path, doctype: str) -> None:
    write(tmp_path / "other.txt", "чужое")
    write(tmp_path / "other.dtd", '<!ENTITY other "чужое">')
    prolog = f"<!DOCTYPE tmx {doctype.format(folder=tmp_path.as_uri())}>"
    path = write(tmp_path / "a.tmx", tmx(unit(("ru", "Да &other;"), ("zh", "是")), prolog))
    with pytest.raises(InputError, match="other"):
        pairs(path)


def test_runaway_entities_and_nesting_are_refused(tmp_path: Path) -> None:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    prolog = f'<!DOCTYPE tmx [<!ENTITY e0 "море">{entities}]>'
    for text in "&e7;", "<hi>" * 3000 + "Да" + "</hi>" * 3000:
        with pytest.raises(InputError, match=r"a\.tmx, line"):
            pairs(write(tmp_path / "a.tmx", tmx(unit(("ru", text), ("zh", "是")), prolog)))


def test_xliff_1_2_with_trados_segments(tmp_path: Path) -> None:
    content = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
    <file source-language="ru-RU" target-language="zh-CN"><body><group>
    <trans-unit translate="no"><source><x id="0"/></source></trans-unit>
    <trans-unit><source>Да. Нет. Так.</source>
      <seg-source><g><mrk mtype="seg" mid="1">Да.</mrk> <mrk mtype="seg" mid="2">Нет.</mrk></g>
        <mrk mtype="seg" mid="3">Так.</mrk></seg-source>
      <target><mrk mtype="seg" mid="2"><mrk mtype="x-sdl-deleted">没</mrk>不。</mrk>
        <mrk mtype="seg" mid="1">是。</mrk><mrk mtype="seg" mid="3"/></target></trans-unit>
    <trans-unit><source>Мы <g>любим</g>
        море.</source><target>我们爱大海。</target>
      <alt-trans><target>别的</target></alt-trans></trans-unit>
    <trans-unit><source>OK</source><target state="needs-translation">OK</target></trans-unit>
    </group></body></file></xliff>"""
    path = write(tmp_path / "a.sdlxliff", content)
    assert sorted(pairs(path)) == [("Да.", "是。"), PAIRS[2], ("Нет.", "不。")]
    assert skipped(path) == [("line 6", "it has no zh text"), ("line 12", "it is not translated")]


def test_xliff_2(tmp_path: Path) -> None:
    content = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="zh" trgLang="ru">
    <file><unit><notes><note>Примечание</note></notes>
    <segment><source><pc id="1">是</pc>。</source><target>Да<cp hex="0C"/>.</target></segment>
    <ignorable><source> </source></ignorable>
    <segment><source>不<ph id="2"/>。</source><target>Нет.</target></segment>
    </unit></file></xliff>"""
    path = write(tmp_path / "a.xlf", content)
    assert pairs(path, corpus_langs=RU_ZH) == [("Да\x0c.", "是。"), ("Нет.", "不。")]


def xliff(source: str, header: str = "") -> str:
    return (
        '<xliff xmlns:mq="MQXliff"><file source-language="ru" target-language="zh">'
        f"<header>{header}</header><body><trans-unit><source>{source}</source>"
        "<target>我们爱大海。</target></trans-unit></body></file></xliff>"
    )


@pytest.mark.parametrize(
    "code",
    [
        '<ph>&lt;mq:ch val="&#10;" /&gt;</ph>',
        '<ph>&lt;mq:ch val="\t" /&gt;</ph>',
        '<mq:ch val="&#9;"/>',
        '<x equiv-text=" "/>',
        '<ph equiv=" "/>',
        '<x ctype="x-br"/>',
        '<ph type="lb"/>',
    ],
)
def test_a_break_is_a_space(tmp_path: Path, code: str) -> None:
    text = f'Мы лю<x ctype="bold"/>бим{code}море.'
    memory = tmx(unit(("ru", text), ("zh", PAIRS[2][1]))).replace("<tmx", '<tmx xmlns:mq="MQXliff"')
    for content in xliff(text), memory:
        assert pairs(write(tmp_path / "a.xml", content)) == [PAIRS[2]]


@pytest.mark.parametrize(
    "source",
    [
        'Мы <mrk mtype="x-mq-tc" mq:tctype="del">не </mrk><mrk mtype="x-mq-tc" mq:tctype="ins">'
        "любим</mrk> море.",
        "{1}Мы {b>любим&lt;b}{2}{3>море&lt;3}{j}.",
        'Мы любим<x id="7"/>мо<x id="8"/>ре.',
    ],
    ids=["memoQ", "Phrase", "Trados"],
)
def test_the_codes_of_cat_tools(tmp_path: Path, source: str) -> None:
    tags = '<tag id="7"><ph name="br">&lt;br/></ph></tag><tag id="8"><ph name="img"/></tag>'
    content = xliff(source, f"<tag-defs>{tags}</tag-defs>")
    assert pairs(write(tmp_path / "a.xlf", content)) == [PAIRS[2]]


def test_xliff_2_targets_are_paired_by_their_order(tmp_path: Path) -> None:
    content = """<xliff srcLang="ru" trgLang="zh"><file><unit>
    <segment><source>Да.</source><target order="3">不。</target></segment>
    <ignorable><source> </source></ignorable>
    <segment><source>Нет.</source><target order="1">是。</target></segment></unit></file></xliff>"""
    assert pairs(write(tmp_path / "a.xlf", content)) == [("Да.", "是。"), ("Нет.", "不。")]


def test_russian_national_corpus(tmp_path: Path) -> None:
    content = """<html><head><title>Море</title><meta name="author" content="Иванов"/></head><body>
    <para id="0"><se lang="rus"><w><ana lex="мы"/>Мы</w> <w>любим</w>
      <w>море</w>.</se><se lang="rus">Да.</se><se lang="zho">我们爱大海。</se>
      <se lang="zh_2">爱海。</se></para>
    <para id="1"><se lang="rus">Нет.</se><se lang="zho"/></para></body></html>"""
    path = write(tmp_path / "a.xml", content)
    assert pairs(path) == [("Мы любим море. Да.", text) for text in ("我们爱大海。", "爱海。")]
    assert pair_source(path).metadata == Metadata("Море", "Иванов")
    assert skipped(path) == [("line 5", "it has no zh text")]


def test_other_xml_is_refused(tmp_path: Path) -> None:
    with pytest.raises(InputError, match="it is <cesAlign> markup"):
        pairs(write(tmp_path / "a.xml", '<?xml version="1.0"?><cesAlign/>'))
