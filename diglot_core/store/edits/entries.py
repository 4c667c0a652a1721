"""Editors' verdicts, scores, notes and pins. Searches apply them, so they are not indexed."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from threading import Lock

from msgspec import Struct

from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.languages.chinese.typed_pinyin import pinyin_of
from diglot_core.model.pairs import Pair
from diglot_core.store import Database
from diglot_core.store.edits.log import ENTRY_KINDS, Edit, EditKey, EditKind, EditLog, latest
from diglot_core.store.packing import links_digest


class Verdict(StrEnum):
    SURE = "sure"
    POSSIBLE = "possible"
    WRONG = "wrong"
    VARIANT = "variant"


BY_SCORE = Verdict.WRONG, Verdict.POSSIBLE, Verdict.SURE


class Ruling(Struct, frozen=True, omit_defaults=True):
    translation: str
    verdict: Verdict
    into: str = ""
    """The translation that a variant is merged into."""


class Note(Struct, frozen=True, omit_defaults=True):
    usage: str = ""
    pinyin: str = ""


class Score(Struct, frozen=True):
    translation: str
    score: int
    is_double: bool
    """Whether it counts only once a second editor agrees."""


class Status(StrEnum):
    WAITING = "waiting"
    VERIFIED = "verified"
    DISPUTED = "disputed"


class Review(Struct, frozen=True, omit_defaults=True):
    status: Status = Status.WAITING
    comment: str = ""
    pair: str = ""
    witnesses: list[str] = []
    """The editors who have seen these links whole, and found them right."""


def key_of(language: Language, word: str) -> str:
    return clip(language.fold(word.strip()))


def topic_of(language: Language, headword: str) -> str:
    return f"{language.tag} {clip(language.headword(headword.strip()))}"


class EntryEdits:
    """The current state of one headword's edits. Translations are keyed by their folded text."""

    def __init__(self, history: Iterable[Edit] = ()) -> None:
        self.history = list(history)
        self.edits = latest(self.history)
        self.rulings: dict[str, Ruling] = {}
        self.spellings: dict[str, str] = {}
        self.scores: dict[str, dict[str, Score]] = {}
        """By translation and then by editor, the first to score first."""
        self.scored: dict[str, Ruling] = {}
        """The rulings that follow from scores. An explicit verdict overrules them."""
        self.note = Note()
        self.pinned: list[str] = []
        self._sources: dict[str, Edit] = {}
        for edit in self.history:
            if edit.key.kind == EditKind.SCORE:
                self._apply_score(edit)
        for key, by_editor in self.scores.items():
            first, *others = by_editor.values()
            if [other.score for other in others] == [first.score] or not first.is_double:
                self.scored[key] = Ruling(first.translation, BY_SCORE[first.score])
        self.rulings |= self.scored
        for edit in sorted(self.edits.values(), key=lambda edit: edit.id):
            if edit.value:
                self._apply(edit)

    @property
    def version(self) -> int:
        """The number of the last edit, which a page sends back as `seen`."""
        return self.history[-1].id if self.history else 0

    def source_of(self, key: str) -> Edit | None:
        """The verdict or the score that a translation's ruling comes from."""
        return self._sources[key] if key in self.rulings else None

    def is_disputed(self, key: str) -> bool:
        return key not in self.rulings and len(self.scores.get(key, ())) > 1

    def filed_under(self, translation: str, target: Language) -> str | None:
        """The translation itself, or the one that it is merged into. None if that is wrong."""
        for _ in range(len(self.rulings) + 1):  # an undo can close a ring of merges
            ruling = self.rulings.get(key_of(target, translation))
            if not ruling or ruling.verdict != Verdict.VARIANT:
                return None if ruling and ruling.verdict == Verdict.WRONG else translation
            translation = ruling.into
        return translation

    def _apply(self, edit: Edit) -> None:
        kind, _, subject = edit.key
        if kind == EditKind.VERDICT:
            self.rulings[subject], self._sources[subject] = edit.read(Ruling), edit
        elif kind == EditKind.SPELLING:
            self.spellings[subject] = edit.read(Ruling).into
        elif kind == EditKind.NOTE:
            self.note = edit.read(Note)
        elif kind == EditKind.PIN:
            self.pinned.append(subject)

    def _apply_score(self, edit: Edit) -> None:
        """Records a score. Once two editors have seen each other's, later changes are ignored."""
        editor, _, key = edit.key.subject.partition(" ")
        by_editor = self.scores.setdefault(key, {})
        if len(by_editor) > 1:
            return
        if edit.value:
            by_editor[editor], self._sources[key] = edit.read(Score), edit
        elif by_editor.keys() <= {editor}:
            del self.scores[key]


def score_key(topic: str, editor: str, key: str) -> EditKey:
    return EditKey(EditKind.SCORE, topic, f"{editor} {key}")


_UNTOUCHED = EntryEdits()
_STATE = (
    "SELECT coalesce(max(id), 0), (SELECT value FROM settings WHERE name = 'restore') FROM edits"
)


class EntryEditsCache:
    """Caches all headwords' edits, and refreshes by reading only the new rows of the log."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading = Lock()
        self._read_up_to = 0
        self._restore: str | None = None
        self.version = 0
        """The last edit of any entry."""
        self.by_topic: dict[str, EntryEdits] = {}
        self._disputed: set[str] = set()
        """The digests of links that an editor disputes."""

    def refreshed(self) -> "EntryEditsCache":
        ((last, restore),) = self._database.peek(_STATE) if self._database.exists() else [(0, None)]
        if last > self._read_up_to or restore != self._restore:
            with self._reading, self._database.reading() as connection:
                if restore != self._restore:  # a restore has replaced the log
                    self._read_up_to, self.version, self.by_topic = 0, 0, {}
                    self._disputed = set()
                log = EditLog(connection)
                self._apply(log.of_kinds(*ENTRY_KINDS, after=self._read_up_to))
                for edit in log.of_kinds(EditKind.REVIEW, after=self._read_up_to):
                    is_disputed = edit.read(Review).status == Status.DISPUTED
                    (self._disputed.add if is_disputed else self._disputed.discard)(
                        edit.key.subject
                    )
                self._read_up_to = log.last_number()
                self._restore = restore
        return self

    def of(self, language: Language, headword: str) -> EntryEdits:
        if not self.by_topic:
            return _UNTOUCHED
        return self.by_topic.get(topic_of(language, headword), _UNTOUCHED)

    def is_checked(self, pair: Pair) -> bool:
        """Whether an editor set its links, nobody disputes them, and no word waits for one."""
        if not pair.links_edit or any(pair.new_words):
            return False
        return not self._disputed or links_digest(pair) not in self._disputed

    def pinyin_of(self, word: str, language: Language, translation: str = "") -> str:
        return self.of(language, word).note.pinyin or pinyin_of(word, language, translation)

    def _apply(self, new_edits: list[Edit]) -> None:
        grouped = defaultdict(list)
        for edit in new_edits:
            grouped[edit.key.topic].append(edit)
        # A new dictionary, since other threads may be going through the old one.
        self.by_topic = self.by_topic | {
            topic: EntryEdits([*self.by_topic.get(topic, _UNTOUCHED).history, *new])
            for topic, new in grouped.items()
        }
        self.version = new_edits[-1].id if new_edits else self.version
