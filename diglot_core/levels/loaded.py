"""Loads a corpus's level lists, and caches them until one changes."""

from diglot_core.languages import Language
from diglot_core.levels.difficulty import Grader
from diglot_core.levels.lists import Level, LevelList
from diglot_core.model.pairs import Langs, Side, primary
from diglot_core.store import Database
from diglot_core.store.lists import ListStore
from diglot_core.system.memo import cached_per_owner


class Levels:
    """An immutable snapshot of the level lists. A list for ru serves ru-x-simple too."""

    def __init__(self, stored: dict[str, tuple[str, LevelList]]) -> None:
        self.lists = {lang: level_list for lang, (_, level_list) in stored.items()}
        self.version = " ".join(f"{lang}:{version}" for lang, (version, _) in stored.items())
        """Changes with any list. Empty without one."""
        self._graders: dict[str, Grader] = {}

    def covers(self, tag: str) -> bool:
        return primary(tag) in self.lists

    def of(self, word: str, language: Language) -> Level | None:
        level_list = self.lists.get(primary(language.tag))
        return level_list.words.get(language.fold(word)) if level_list else None

    def name(self, word: str, language: Language) -> str:
        level = self.of(word, language)
        return level.name if level else ""

    def difficulty(self, side: Side, language: Language) -> int | None:
        """One of DIFFICULTIES, easiest first. None if the language has no list."""
        grader = self.grader(language)
        return grader.difficulty(side) if grader else None

    def grader(self, language: Language) -> Grader | None:
        lang = primary(language.tag)
        if lang not in self.lists:
            return None
        if lang not in self._graders:
            self._graders[lang] = Grader(self.lists[lang], language)
        return self._graders[lang]

    def graded_side(self, langs: Langs, searched: int) -> int | None:
        """The side that orders hits by difficulty: the searched one, unless it has no list."""
        return next((side for side in (searched, 1 - searched) if self.covers(langs[side])), None)


@cached_per_owner(1)
def level_list_store(database: Database) -> ListStore[LevelList]:
    """The stored level lists, by primary language tag."""
    return ListStore(database, "levels", LevelList)


def levels_of(database: Database) -> Levels:
    """The current level lists. Costs one small query unless a list has changed."""
    return _levels(database, *level_list_store(database).versions().items())


@cached_per_owner(1)
def _levels(database: Database, *_versions: tuple[str, str]) -> Levels:
    return Levels(level_list_store(database).current())
