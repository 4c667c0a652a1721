"""An editor's changes to one headword's entry. Each says what came of it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import asdict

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
from corpus.editing.log import ENTRY_KINDS, Edit, Kind, Log, Thing, encoded
from corpus.editing.merging import merge_texts
from corpus.editing.policy import read_policy
from corpus.editing.roles import AccountRole
from corpus.editing.rows import find_pair
from corpus.editing.saved import Effect, Saved, unchanged
from corpus.errors import ConflictError, ForbiddenError, InputError, Offer, UnavailableError
from corpus.index.fields import clip
from corpus.languages import Language
from corpus.lookup import Search, look_up
from corpus.lookup.sides import possible_sides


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
        """Give a verdict or take it away. One on an unlisted translation adds it."""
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
            thing, source = self._thing(Kind.VERDICT, key), curation.source_of(key)
            if ruling is None and source and source.thing.kind == Kind.SCORE:
                raise InputError(
                    "This verdict comes from editors' scores. Choose another one to overrule them."
                )
            if same := _as_wanted(curation, thing, ruling):
                return same
            if source and _is_unseen(log, source, seen):
                raise _ruled_meanwhile(source, curation.rulings[key])
            uncovers_scores = ruling is None and key in curation.scored
            effects = (Effect.SCORES_DECIDE,) if uncovers_scores else ()
            return Saved(log.append(self._editor.name, thing, ruling), effects=effects)

    def annotate(self, usage: str, pinyin: str, seen: int) -> Saved:
        """A field that the editor left as their page showed it stays as it is now."""
        note, thing = Note(usage.strip(), pinyin.strip()), self._thing(Kind.NOTE)
        with self._writing() as (log, curation):
            last = curation.edits.get(thing)
            if last and _is_unseen(log, last, seen):
                shown = [edit for edit in log.history(thing) if edit.id <= seen < last.id]
                note = _merged_note(shown[-1].read(Note) if shown else Note(), note, last)
            if note == curation.note:
                return unchanged(last.id if last else 0)
            return Saved(log.append(self._editor.name, thing, note))

    def pin(self, pair_id: str, is_pinned: bool, seen: int) -> Saved:
        thing = self._thing(Kind.PIN, clip(pair_id))
        with self._writing() as (log, curation):
            last = curation.edits.get(thing)
            if is_pinned == (thing.subject in curation.pinned):
                return unchanged(last.id if last else 0)
            if not is_pinned:
                if last and _is_unseen(log, last, seen):
                    raise ConflictError(
                        "%(name)s changed this at %(time)s UTC.",
                        Offer(str(last.id)),
                        **last.signature,
                    )
                return Saved(log.append(self._editor.name, thing, None))
            piece = find_pair(log.connection, pair_id).piece
            number = log.append(self._editor.name, thing, {"text": " ".join(piece.texts)})
            log.index(number, [(piece.id, piece.text_hash)])
            return Saved(number)

    def score(self, translation: str, score: int) -> Saved:
        translation, name = _filled(translation), self._editor.name
        key = key_of(self._target, translation)
        is_double = read_policy(self._database).double_scoring
        with self._writing() as (log, curation):
            if not is_open_to(curation, key, name):
                raise ConflictError("This translation was scored while you looked at it.")
            thing = score_thing(self._topic, name, key)
            return Saved(log.append(name, thing, Score(translation, score, is_double)))

    def _respell(
        self, log: Log, curation: Curation, translation: str, into: str, seen: int
    ) -> Saved:
        """нёбо and небо are one translation already, so merging them chooses how it is written."""
        if translation == into:
            raise InputError("A translation cannot be merged into itself.")
        thing = self._thing(Kind.SPELLING, key_of(self._target, into))
        ruling = Ruling(translation, Verdict.VARIANT, into)
        last = curation.edits.get(thing)
        if last and curation.spellings.get(thing.subject) == into:
            return unchanged(last.id)
        if last and last.value and _is_unseen(log, last, seen):
            raise _ruled_meanwhile(last, last.read(Ruling))
        return Saved(log.append(self._editor.name, thing, ruling))

    def _thing(self, kind: Kind, subject: str = "") -> Thing:
        return Thing(kind, self._topic, subject)

    @contextmanager
    def _writing(self) -> Iterator[tuple[Log, Curation]]:
        with self._database.writing() as connection:
            log = Log(connection)
            yield log, curation_in(log, self._topic)


def curation_in(log: Log, topic: str) -> Curation:
    return Curation(log.of_kinds(*ENTRY_KINDS, topic=topic))


def is_open_to(curation: Curation, key: str, editor: str) -> bool:
    """Whether a translation still needs this editor's score."""
    scorers = curation.scores.get(key, {})
    return key not in curation.rulings and editor not in scorers and len(scorers) < 2


def refuse_if_disputed(curation: Curation, key: str, editor: Account) -> None:
    scores = {each.score for each in curation.scores.get(key, {}).values()}
    if len(scores) > 1 and not editor.has_role(AccountRole.REVIEWER):
        raise ForbiddenError("Two editors disagreed on this, so a reviewer settles it.")


def _entry_of(corpus: Corpus, language: Language, word: str) -> str:
    """The headword of the page that a word opens, so that an edit of ключи is one of ключ."""
    query = language.analyse(word)
    words = [token for token in query.tokens if token.is_word]
    cited = language.cite(query, words) if len(words) > 1 else words[0].lemma if words else ""
    if key_of(language, cited) == key_of(language, word):
        return word
    with suppress(UnavailableError):  # edits are stored while the search server is away
        results = look_up(corpus, Search(word, side=language.tag, limit=0))
        if not results.entry:
            raise InputError(
                "“%(word)s” is not one headword. Name the one that is meant.", word=word
            )
        return results.entry
    return word


def _as_wanted(curation: Curation, thing: Thing, value: object) -> Saved | None:
    last = curation.edits.get(thing)
    is_so = encoded(value) == (last.value if last else None)
    return unchanged(last.id if last else 0) if is_so else None


def _is_unseen(log: Log, edit: Edit, seen: int) -> bool:
    """A page may also be from before a restore, which took its edits out of force."""
    if seen < edit.id or seen > log.last_number():
        return True
    shown = log.get(seen).thing
    return shown.topic != edit.thing.topic or shown.kind not in ENTRY_KINDS


def _ruled_meanwhile(edit: Edit, ruling: Ruling) -> ConflictError:
    offer = Offer(str(edit.id), [f"{ruling.translation} → {ruling.into}"] if ruling.into else [])
    return ConflictError(
        "%(name)s gave a verdict at %(time)s UTC: %(verdict)s.",
        offer,
        verdict=ruling.verdict,
        **edit.signature,
    )


def _merged_note(base: Note, mine: Note, last: Edit) -> Note:
    """If both changed one field, the conflict offers a text with the words of both."""
    fields, clashes = asdict(last.read(Note)), []
    for name, own in asdict(mine).items():
        old, theirs = getattr(base, name), fields[name]
        if own not in (old, theirs) and theirs not in (old, ""):
            clashes.append(theirs)
            merged = merge_texts([old], [own], [theirs]) if old else None
            fields[name] = merged[0] if merged else f"{theirs} {own}".strip()
        elif own != old:
            fields[name] = own
    if clashes:
        offer = Offer(str(last.id), clashes, fields=fields)
        raise ConflictError("%(name)s changed this at %(time)s UTC.", offer, **last.signature)
    return Note(**fields)


def _filled(translation: str) -> str:
    if not translation.strip():
        raise InputError("Give the translation.")
    return translation.strip()
