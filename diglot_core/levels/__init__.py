"""The user's lists of the level at which each word is learnt, such as CEFR and HSK."""

from diglot_core.levels.difficulty import DIFFICULTIES
from diglot_core.levels.lists import Level, LevelList
from diglot_core.levels.loaded import Levels, level_shelf, levels_of

__all__ = ["DIFFICULTIES", "Level", "LevelList", "Levels", "level_shelf", "levels_of"]
