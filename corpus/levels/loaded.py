"""The level lists that a corpus has now."""

from functools import lru_cache

from corpus.languages import Language
from corpus.levels.difficulty import Grader
from corpus.levels.lists import Level, LevelList
from corpus.store import Database
from corpus.store.lists import Shelf
from corpus.types import Langs, Side, primary


class Levels:
    """It never changes. A list for ru serves ru-x-simple too."""

    def __init__(self, stored: dict[str, tuple[str, LevelList]]) -> None:
        self.lists = {lang: listed for lang, (_, listed) in stored.items()}
        self.version = " ".join(f"{lang}:{version}" for lang, (version, _) in stored.items())
        """Changes with any list. Empty without one."""
        self._graders: dict[str, Grader] = {}

    def covers(self, tag: str) -> bool:
        return primary(tag) in self.lists

    def of(self, word: str, language: Language) -> Level | None:
        listed = self.lists.get(primary(language.tag))
        return listed.words.get(language.fold(word)) if listed else None

    def name(self, word: str, language: Language) -> str:
        level = self.of(word, language)
        return level.name if level else ""

    def difficulty(self, side: Side, language: Language) -> int | None:
        """One of DIFFICULTIES, easiest first. None if the language has no list."""
        lang = primary(language.tag)
        if lang not in self.lists:
            return None
        if lang not in self._graders:
            self._graders[lang] = Grader(self.lists[lang], language)
        return self._graders[lang].difficulty(side)

    def graded_side(self, langs: Langs, searched: int) -> int | None:
        """Whose difficulty orders a search: the searched side's, or else the other's."""
        return next((side for side in (searched, 1 - searched) if self.covers(langs[side])), None)


@lru_cache(16)
def level_shelf(database: Database) -> Shelf[LevelList]:
    """Named by language, without any variety."""
    return Shelf(database, "levels", LevelList)


def levels_of(database: Database) -> Levels:
    """Costs one small statement, unless a list has changed."""
    return _levels(database, *level_shelf(database).versions().items())


@lru_cache(16)
def _levels(database: Database, *_versions: tuple[str, str]) -> Levels:
    return Levels(level_shelf(database).current())
