"""An editor's changes to one headword's entry. Each returns the number of its edit."""

from corpus.corpus import Corpus
from corpus.editing.accounts import Account
from corpus.editing.curation import (
    Curation,
    Note,
    Ruling,
    Score,
    Verdict,
    key_of,
    score_thing,
    topic_of,
)
from corpus.editing.log import ENTRY_KINDS, Kind, Log, Thing
from corpus.editing.policy import read_policy
from corpus.editing.roles import AccountRole
from corpus.editing.rows import find_pair
from corpus.errors import ConflictError, ForbiddenError, InputError
from corpus.index.fields import clip
from corpus.lookup.sides import possible_sides


class EntryEditor:
    def __init__(self, corpus: Corpus, editor: Account, lang: str, headword: str) -> None:
        languages = corpus.languages()
        side = possible_sides(headword, lang, languages)[0]
        self._database, self._editor = corpus.store.database, editor
        self._target = languages[1 - side]
        self._topic = topic_of(languages[side], _filled(headword, "headword"))

    def rule(self, translation: str, verdict: Verdict | None, into: str, seen: int) -> int:
        """Give a verdict or take it away. One on an unlisted translation adds it."""
        translation = _filled(translation, "translation")
        key = key_of(self._target, translation)
        into = _filled(into, "translation to merge into") if verdict == Verdict.VARIANT else ""
        with self._database.writing() as connection:
            log = Log(connection)
            curation = self._curation(log)
            scores = {each.score for each in curation.scores.get(key, {}).values()}
            if len(scores) > 1 and not self._editor.has_role(AccountRole.REVIEWER):
                raise ForbiddenError("Two editors disagreed on this, so a reviewer settles it.")
            end = curation.filed_under(into, self._target) or into
            if into and key in (key_of(self._target, into), key_of(self._target, end)):
                raise InputError("A translation cannot be merged into itself.")
            ruling = Ruling(translation, verdict, into) if verdict else None
            return log.change(self._editor.name, self._thing(Kind.VERDICT, key), ruling, seen)

    def annotate(self, usage: str, pinyin: str, seen: int) -> int:
        note = Note(usage.strip(), pinyin.strip())
        with self._database.writing() as connection:
            return Log(connection).change(self._editor.name, self._thing(Kind.NOTE), note, seen)

    def pin(self, pair_id: str, is_pinned: bool, seen: int) -> int:
        with self._database.writing() as connection:
            value = None
            if is_pinned:  # the text lets the pin be reviewed if the pair goes
                value = {"text": " ".join(find_pair(connection, pair_id).piece.texts)}
            thing = self._thing(Kind.PIN, clip(pair_id))
            return Log(connection).change(self._editor.name, thing, value, seen)

    def score(self, translation: str, score: int) -> int:
        translation, name = _filled(translation, "translation"), self._editor.name
        key, is_double = (
            key_of(self._target, translation),
            read_policy(self._database).double_scoring,
        )
        with self._database.writing() as connection:
            log = Log(connection)
            if not is_open_to(self._curation(log), key, name):
                raise ConflictError("This translation was scored while you looked at it.")
            thing = score_thing(self._topic, name, key)
            return log.append(name, thing, Score(translation, score, is_double))

    def _thing(self, kind: Kind, subject: str = "") -> Thing:
        return Thing(kind, self._topic, subject)

    def _curation(self, log: Log) -> Curation:
        return Curation(log.of_kinds(*ENTRY_KINDS, topic=self._topic))


def is_open_to(curation: Curation, key: str, editor: str) -> bool:
    """Whether a translation still needs this editor's score."""
    scorers = curation.scores.get(key, {})
    return key not in curation.rulings and editor not in scorers and len(scorers) < 2


def _filled(text: str, name: str) -> str:
    if not text.strip():
        raise InputError(f"Give the {name}.")
    return text.strip()
