"""Word lists by learner level (CEFR, HSK), and sentence difficulty. Start at loaded.py."""

from diglot_core.levels.difficulty import DIFFICULTIES
from diglot_core.levels.lists import Level, LevelList
from diglot_core.levels.loaded import Levels, level_list_store, levels_of

__all__ = ["DIFFICULTIES", "Level", "LevelList", "Levels", "level_list_store", "levels_of"]
