"""Corrects a draft's sentences. The corrections join the edit log only if it is published."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, insert, select

from diglot_core.curation.drafts import rows_named
from diglot_core.editing.conflicts import is_current
from diglot_core.editing.rewording import Texts, reword
from diglot_core.languages import languages
from diglot_core.model.errors import ConflictError, Offer
from diglot_core.model.uploads import UploadState
from diglot_core.store import Database, unpublished, uploads
from diglot_core.store.document_history import utc_now
from diglot_core.store.edits.rows import NamedPair, Replacement, neighbours_of, replace_rows
from diglot_core.store.schema import corrections
from diglot_core.store.unpublished import Unpublished


class DraftEditor:
    def __init__(self, database: Database, upload_id: str, number: int, author: str) -> None:
        self._database, self._author = database, author
        self._upload_id, self._number = upload_id, number

    def reword(self, ids: Sequence[str], texts: Sequence[Texts], seen: Sequence[str]) -> bool:
        """As `PairEditor.reword`. Returns whether anything changed."""
        texts = [(left.strip(), right.strip()) for left, right in texts]
        with self._database.writing() as connection:
            draft = self._draft(connection)
            run = rows_named(connection, self._number, ids)
            old = [row.named for row in run]
            are_adjacent = bool(run) and run[-1].position - run[0].position == len(ids) - 1
            if not (are_adjacent and is_current(old, seen, with_links=False)):
                raise self._conflict(connection, old)
            if [named.texts for named in old] == texts:
                new = [NamedPair(named.id, replace(named.pair, confidence=1.0)) for named in old]
            else:
                new = reword(old, texts, languages(draft.contents.langs))
            if new == old:
                return False
            change = Replacement(old, new, neighbours_of(connection, run))
            replace_rows(connection, run, new)
            row = {"import_id": self._number, "time": utc_now(), "author": self._author}
            encoded = msgspec.json.encode(change).decode()
            connection.execute(insert(corrections).values(**row, change=encoded))
            _update_report(connection, draft, change)
        return True

    def _draft(self, connection: Connection) -> Unpublished:
        upload = uploads.read(connection, self._upload_id)
        draft = unpublished.numbered(connection, upload.owner_key, self._number)
        if not draft or upload.state != UploadState.READY:
            raise ConflictError("This draft has been published or discarded. Reload the page.")
        return draft

    def _conflict(self, connection: Connection, now: Sequence[NamedPair]) -> ConflictError:
        newest = select(corrections).filter_by(import_id=self._number)
        last = connection.execute(newest.order_by(corrections.c.id.desc()).limit(1)).first()
        if not last:
            return ConflictError("This text has been replaced or removed. Reload the page.")
        return ConflictError(
            "%(name)s changed this draft at %(time)s UTC. Reload the page, and discard what you "
            "typed to see the new text.",
            Offer(current=[" ‖ ".join(named.texts) for named in now]),
            name=last.author,
            time=f"{last.time:%Y-%m-%d %H:%M}",
        )


def _update_report(connection: Connection, draft: Unpublished, change: Replacement) -> None:
    report, gone = draft.contents.report, {named.id for named in change.before}
    alone = [named.id for named in change.after if not named.pair.is_paired]
    report = replace(
        report,
        doubtful=[each for each in report.doubtful if each not in gone],
        unpaired=[each for each in report.unpaired if each not in gone] + alone,
    )
    unpublished.revise(connection, draft.import_id, replace(draft.contents, report=report))
