"""A Russian verb's aspect, and the verbs whose form makes them its possible partners.

The tables are model-written. In each pair the imperfective comes first.
"""

from diglot_core.languages.russian.analyser import analyser


def _pairs(table: str) -> list[tuple[str, str]]:
    return [(first, second) for first, second in (pair.split("/") for pair in table.split())]


_ENDINGS = _pairs("""
    ывать/ать ивать/ать ивать/ять ивать/ить ивать/еть ивать/нуть ывать/нуть ывать/ыть
    авать/ать евать/еть увать/уть ять/ить ать/ить ать/нуть ать/еть лять/ить ливать/ить
    щать/тить щать/стить чать/тить жать/зить жать/дить ждать/дить шать/сить шлять/слить
    чивать/тить живать/дить живать/зить шивать/сить щивать/стить скать/стить
    ходить/йти ходить/ойти бирать/брать бирать/обрать зывать/звать зывать/озвать рывать/рвать
    рывать/орвать сылать/слать сылать/ослать жидать/ждать нимать/нять инать/ать жимать/жать
    носить/нести водить/вести возить/везти езжать/ехать бегать/бежать лезать/лезть ползать/ползти
    лагать/ложить кладывать/ложить ирать/ереть падать/пасть пасать/пасти трясать/трясти
    растать/расти екать/ечь жигать/жечь стигать/стичь ретать/рести гонять/гнать минать/мнить
    сыпать/снуть гибать/гнуть глядывать/глянуть тягивать/тянуть кидывать/кинуть
    ворачивать/вернуть касать/коснуть кусывать/кусить едать/есть
""")
"""Verbs with one stem. A root's о may also become а: спросить, спрашивать."""
_WHOLE = _pairs("""
    брать/взять браться/взяться говорить/сказать класть/положить ловить/поймать ложиться/лечь
    садиться/сесть становиться/стать покупать/купить возвращать/вернуть возвращаться/вернуться
    падать/упасть вешать/повесить сажать/посадить помогать/помочь приходить/прийти идти/пойти
    приходиться/прийтись ехать/поехать бежать/побежать лететь/полететь кричать/крикнуть
    исчезать/исчезнуть вынимать/вынуть отдыхать/отдохнуть вздыхать/вздохнуть шептать/шепнуть
    махать/махнуть глядеть/поглядеть менять/поменять
""")
_PREFIXED = {
    "вы": "пить учить мыть расти лечить стирать",
    "за": "хотеть хотеться платить планировать регистрировать",
    "на": "писать рисовать учиться кормить печатать",
    "о": "публиковать",
    "от": "ремонтировать праздновать реагировать",
    "по": """смотреть думать звонить просить строить ставить дарить благодарить верить нравиться
        любить терять пробовать пытаться стараться чувствовать требовать советовать слушать
        знакомить знакомиться здороваться прощаться завтракать обедать ужинать жалеть жаловаться
        казаться целовать стучать тратить чистить шутить ссориться краснеть бледнеть желать
        обещать влиять следовать торопиться спешить мешать""",
    "при": "готовить",
    "про": "читать голосовать звучать",
    "раз": "будить делить",
    "рас": "сердиться",
    "с": "делать петь играть мочь уметь прятать прятаться варить ломать фотографировать",
    "съ": "есть",
    "у": "видеть слышать красть тонуть",
    "ис": "пугать пугаться портить",
}
"""A prefix mostly changes the meaning, so the verbs whose meaning it keeps are listed."""
_LISTED = _WHOLE + [(v, prefix + v) for prefix, verbs in _PREFIXED.items() for v in verbs.split()]
_VOWELS = frozenset("аеёиоуыэюя")
_BOTH_ASPECTS = "овать", "оваться", "женить", "жениться", "велеть", "казнить", "ранить"


def aspects(verb: str) -> set[str]:
    """Both for a verb such as использовать, and none for a word that the dictionary lacks."""
    parses = analyser().parse(verb) if analyser().word_is_known(verb) else ()
    found = {parse.tag.aspect for parse in parses if parse.tag.POS == "INFN"}
    # Other verbs with both are homographs, of which the perfective is rare: находи́ться, вы́ходить.
    return found if len(found) < 2 or verb.endswith(_BOTH_ASPECTS) else {"impf"}


def possible_partners(verb: str, *, is_perfective: bool) -> list[str]:
    """Known verbs of the other aspect. Only their translations can show that they mean the same."""
    own = int(is_perfective)
    if listed := [pair[1 - own] for pair in _LISTED if pair[own] == verb]:
        return listed
    ending = "ся" if verb.endswith(("ся", "сь")) else ""
    plain, guesses = verb[:-2] if ending else verb, set[str]()
    for pair in _ENDINGS:
        if plain.endswith(pair[own]):
            stem, other = plain.removesuffix(pair[own]), pair[1 - own]
            if pair[0] == "ать" and _VOWELS.isdisjoint(stem):  # спать has no suffix to change
                continue
            before, vowel, after = stem.rpartition("о" if is_perfective else "а")
            guesses.add(stem + other)
            if vowel and pair[0].endswith(("ивать", "ывать")):
                guesses.add(before + ("а" if is_perfective else "о") + after + other)
    spelled = (g + ("сь" if ending and g.endswith("и") else ending) for g in guesses)
    taken = {pair[1 - own] for pair in _LISTED}
    wanted = "impf" if is_perfective else "perf"
    return sorted(g for g in spelled if g != verb and g not in taken and wanted in aspects(g))
