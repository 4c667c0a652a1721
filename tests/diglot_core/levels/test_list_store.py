from diglot_core.corpus import Corpus
from diglot_core.levels import Level, LevelList, level_list_store, levels_of
from diglot_core.model.settings import Settings
from diglot_core.simplification.cache import WordListCache
from tests.simplified import simplified_corpus


def test_another_process_sees_each_change_of_a_list(tmp_path, database_url):
    settings = Settings(tmp_path, database_url=database_url)
    writer, reader = simplified_corpus(settings), Corpus(settings)
    lists, versions = level_list_store(writer.store.database), set()
    for level in Level(1, "A1"), Level(4, "B2"):
        lists.put("ru", LevelList("list", {"окно": level}))
        loaded = levels_of(reader.store.database)
        assert [loaded.of("Окно", language) for language in reader.languages()] == [level, level]
        versions.add(loaded.version)
    lists.remove("ru")
    assert (len(versions), levels_of(reader.store.database).version) == (2, "")
    assert WordListCache(writer).exact().substitutions == WordListCache(reader).last().substitutions
