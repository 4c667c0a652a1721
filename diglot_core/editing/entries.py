"""An editor's changes to one headword's entry."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from diglot_core.corpus import Corpus
from diglot_core.editing.merging import merge_fields
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.languages.sides import possible_sides
from diglot_core.model.errors import (
    ConflictError,
    ForbiddenError,
    InputError,
    Offer,
    UnavailableError,
)
from diglot_core.model.roles import AccountRole
from diglot_core.model.saved import Effect, Saved, unchanged
from diglot_core.search import Search, look_up
from diglot_core.store.accounts import Account
from diglot_core.store.edits.entries import (
    EntryEdits,
    Note,
    Ruling,
    Score,
    Verdict,
    key_of,
    score_key,
    topic_of,
)
from diglot_core.store.edits.log import ENTRY_KINDS, Edit, EditKey, EditKind, EditLog, encoded
from diglot_core.store.edits.rows import find_pair
from diglot_core.store.policy import read_policy


class EntryEditor:
    """`seen` is the entry's last edit that the editor's page showed, or 0."""

    def __init__(self, corpus: Corpus, editor: Account, lang: str, headword: str) -> None:
        languages = corpus.languages()
        side = possible_sides(headword, lang, languages)[0]
        self._database, self._editor = corpus.store.database, editor
        self._target = languages[1 - side]
        if not headword.strip():
            raise InputError("Give the headword.")
        self._topic = topic_of(languages[side], _entry_of(corpus, languages[side], headword))

    def rule(self, translation: str, verdict: Verdict | None, into: str, seen: int) -> Saved:
        """Gives a verdict or takes it away. A verdict on an unlisted translation adds it."""
        translation, into = (
            _filled(translation),
            _filled(into) if verdict == Verdict.VARIANT else "",
        )
        key = key_of(self._target, translation)
        with self._writing() as (log, curation):
            if into and key_of(self._target, into) == key:
                return self._respell(log, curation, translation, into, seen)
            refuse_if_disputed(curation, key, self._editor)
            if into and key_of(self._target, curation.filed_under(into, self._target) or "") == key:
                raise InputError("A translation cannot be merged into itself.")
            if into and curation.filed_under(into, self._target) is None:
                raise InputError("That translation is marked wrong, so nothing can join it.")
            ruling = Ruling(translation, verdict, into) if verdict else None
            edit_key, source = self._edit_key(EditKind.VERDICT, key), curation.source_of(key)
            if ruling is None and source and source.key.kind == EditKind.SCORE:
                raise InputError(
                    "This verdict comes from editors' scores. Choose another one to overrule them."
                )
            if same := _as_wanted(curation, edit_key, ruling):
                return same
            if source and _is_unseen(log, source, seen):
                raise _ruled_meanwhile(source, curation.rulings[key])
            uncovers_scores = ruling is None and key in curation.scored
            effects = (Effect.SCORES_DECIDE,) if uncovers_scores else ()
            return Saved(log.append(self._editor.name, edit_key, ruling), effects=effects)

    def annotate(self, usage: str, pinyin: str, seen: int) -> Saved:
        """Sets the note. A field that the editor did not change keeps its current value."""
        note, edit_key = Note(usage.strip(), pinyin.strip()), self._edit_key(EditKind.NOTE)
        with self._writing() as (log, curation):
            last = curation.edits.get(edit_key)
            if last and _is_unseen(log, last, seen):
                shown = [edit for edit in log.history(edit_key) if edit.id <= seen < last.id]
                note = merge_fields(shown[-1].read(Note) if shown else Note(), note, last)
            if note == curation.note:
                return unchanged(last.id if last else 0)
            return Saved(log.append(self._editor.name, edit_key, note))

    def pin(self, pair_id: str, is_pinned: bool, seen: int) -> Saved:
        edit_key = self._edit_key(EditKind.PIN, clip(pair_id))
        with self._writing() as (log, curation):
            last = curation.edits.get(edit_key)
            if is_pinned == (edit_key.subject in curation.pinned):
                return unchanged(last.id if last else 0)
            if not is_pinned:
                if last and _is_unseen(log, last, seen):
                    raise ConflictError(
                        "%(name)s changed this at %(time)s UTC.",
                        Offer(str(last.id)),
                        **last.signature,
                    )
                return Saved(log.append(self._editor.name, edit_key, None))
            piece = find_pair(log.connection, pair_id).named
            number = log.append(self._editor.name, edit_key, {"text": " ".join(piece.texts)})
            log.index(number, [(piece.id, piece.text_hash)])
            return Saved(number)

    def score(self, translation: str, score: int) -> Saved:
        translation, name = _filled(translation), self._editor.name
        key = key_of(self._target, translation)
        is_double = read_policy(self._database).double_scoring
        with self._writing() as (log, curation):
            if not is_open_to(curation, key, name):
                raise ConflictError("This translation was scored while you looked at it.")
            edit_key = score_key(self._topic, name, key)
            return Saved(log.append(name, edit_key, Score(translation, score, is_double)))

    def _respell(
        self, log: EditLog, curation: EntryEdits, translation: str, into: str, seen: int
    ) -> Saved:
        """нёбо and небо are one translation already, so merging them chooses how it is written."""
        if translation == into:
            raise InputError("A translation cannot be merged into itself.")
        edit_key = self._edit_key(EditKind.SPELLING, key_of(self._target, into))
        ruling = Ruling(translation, Verdict.VARIANT, into)
        last = curation.edits.get(edit_key)
        if last and curation.spellings.get(edit_key.subject) == into:
            return unchanged(last.id)
        if last and last.value and _is_unseen(log, last, seen):
            raise _ruled_meanwhile(last, last.read(Ruling))
        return Saved(log.append(self._editor.name, edit_key, ruling))

    def _edit_key(self, kind: EditKind, subject: str = "") -> EditKey:
        return EditKey(kind, self._topic, subject)

    @contextmanager
    def _writing(self) -> Iterator[tuple[EditLog, EntryEdits]]:
        with self._database.writing() as connection:
            log = EditLog(connection)
            yield log, entry_edits_in(log, self._topic)


def entry_edits_in(log: EditLog, topic: str) -> EntryEdits:
    return EntryEdits(log.of_kinds(*ENTRY_KINDS, topic=topic))


def is_open_to(curation: EntryEdits, key: str, editor: str) -> bool:
    """Whether a translation still needs this editor's score."""
    scorers = curation.scores.get(key, {})
    return key not in curation.rulings and editor not in scorers and len(scorers) < 2


def refuse_if_disputed(curation: EntryEdits, key: str, editor: Account) -> None:
    scores = {each.score for each in curation.scores.get(key, {}).values()}
    if len(scores) > 1 and not editor.has_role(AccountRole.REVIEWER):
        raise ForbiddenError("Two editors disagreed on this, so a reviewer settles it.")


def _entry_of(corpus: Corpus, language: Language, word: str) -> str:
    """Resolves a word to the headword of the page that it opens: ключи to ключ."""
    query = language.analyse(word)
    words = [token for token in query.tokens if token.is_word]
    cited = language.cite(query, words) if len(words) > 1 else words[0].lemma if words else ""
    if key_of(language, cited) == key_of(language, word):
        return word
    with suppress(UnavailableError):  # edits are stored while the search server is away
        results = look_up(corpus, Search(word, side=language.tag, limit=0))
        if key_of(language, word) in (key_of(language, each) for each in results.headwords):
            return word
        if results.other_headwords or not results.entry:
            raise InputError(
                "“%(word)s” is not one headword. Name the one that is meant.", word=word
            )
        return results.entry
    return word


def _as_wanted(curation: EntryEdits, edit_key: EditKey, value: object) -> Saved | None:
    last = curation.edits.get(edit_key)
    is_so = encoded(value) == (last.value if last else None)
    return unchanged(last.id if last else 0) if is_so else None


def _is_unseen(log: EditLog, edit: Edit, seen: int) -> bool:
    """Whether the editor's page lacked this edit, or showed edits that a restore has dropped."""
    if seen < edit.id or seen > log.last_number():
        return True
    shown = log.get(seen).key
    return shown.topic != edit.key.topic or shown.kind not in ENTRY_KINDS


def _ruled_meanwhile(edit: Edit, ruling: Ruling) -> ConflictError:
    offer = Offer(str(edit.id), [f"{ruling.translation} → {ruling.into}"] if ruling.into else [])
    return ConflictError(
        "%(name)s gave a verdict at %(time)s UTC: %(verdict)s.",
        offer,
        verdict=ruling.verdict,
        **edit.signature,
    )


def _filled(translation: str) -> str:
    if not translation.strip():
        raise InputError("Give the translation.")
    return translation.strip()
