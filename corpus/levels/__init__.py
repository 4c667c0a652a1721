"""The user's lists of the level at which each word is learnt, such as CEFR and HSK."""

from corpus.levels.difficulty import DIFFICULTIES
from corpus.levels.lists import Level, LevelList
from corpus.levels.loaded import Levels, level_shelf, levels_of

__all__ = ["DIFFICULTIES", "Level", "LevelList", "Levels", "level_shelf", "levels_of"]
