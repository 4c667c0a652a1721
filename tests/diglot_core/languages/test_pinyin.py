import pytest

from diglot_core.languages import language
from diglot_core.languages.chinese.typed_pinyin import pinyin_of

CHINESE = language("zh")
PRINTED = """
东西 dōngxi; 妈妈 māma; 衣服 yīfu; 大夫 dàifu; 朋友们 péngyoumen; 对不起 duìbuqǐ; 想想 xiǎngxiang
哪儿 nǎr; 一点儿 yìdiǎnr; 小孩儿 xiǎoháir; 女儿 nǚ'ér; 儿子 érzi
一个 yí ge; 一起 yìqǐ; 一样 yíyàng; 第一 dìyī; 十一 shíyī; 一百 yìbǎi; 一月 yīyuè; 看一看 kànyikàn
不是 búshì; 不去 bú qù; 不知道 bù zhīdào; 好不好 hǎobuhǎo
长时间 cháng shíjiān; 长椅 chángyǐ; 看著 kànzhe; 睡著 shuìzháo; 显著 xiǎnzhù; 名著 míngzhù
東西 dōngxi; 銀行 yínháng; 頭髮 tóufa; 一會兒 yíhuìr
孩子长大了，头发很长 háizi zhǎngdà le tóufa hěn cháng; 他长得很高 tā zhǎng de hěn gāo
我明天还你钱 wǒ míngtiān huán nǐ qián; 我还没吃饭 wǒ hái méi chīfàn; 我得走了 wǒ děi zǒu le
低声地说 dīshēng de shuō; 这块地很大 zhè kuài dì hěn dà; 一只猫 yì zhī māo
"""


@pytest.mark.parametrize("row", PRINTED.strip().replace("\n", "; ").split("; "))
def test_pinyin_is_as_textbooks_print_it(row):
    word, printed = row.split(" ", 1)
    assert pinyin_of(word, CHINESE) == printed


@pytest.mark.parametrize(
    ("word", "translation", "printed"),
    [
        ("长", "длинный", "cháng"),
        ("长", "расти", "zhǎng"),
        ("还", "вернуть", "huán"),
        ("还", "ещё", "hái"),
        ("行", "line", "háng"),
        ("北京", "Пекин", "Běijīng"),
        ("泉水", "ключ", "quánshuǐ"),
    ],
)
def test_the_translation_chooses_the_reading(word, translation, printed):
    assert pinyin_of(word, CHINESE, translation) == printed


def test_each_character_keeps_its_own_syllable():
    words = CHINESE.read_aloud(CHINESE.analyse("𠮷在哪儿？"))
    assert words[-1] == ((2, 4), "nǎr", [((2, 3), "nǎ"), ((3, 4), "r")])
