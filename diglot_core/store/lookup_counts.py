"""How often readers look each headword up. Nothing about the reader is kept."""

from collections import Counter
from threading import Lock

from sqlalchemy import insert, select, update

from diglot_core.store import Database
from diglot_core.store.schema import lookups


class LookupCounter:
    """Counts in memory, so that no lookup waits for a write."""

    def __init__(self) -> None:
        self._unsaved: Counter[str] = Counter()
        self._counting = Lock()

    def count(self, topic: str) -> None:
        with self._counting:
            self._unsaved[topic] += 1

    def save(self, database: Database) -> None:
        with self._counting:
            counts, self._unsaved = self._unsaved, Counter()
        if not counts:
            return
        with database.writing() as connection:
            for topic, times in counts.items():
                raised = (
                    update(lookups).filter_by(topic=topic).values(times=lookups.c.times + times)
                )
                if not connection.execute(raised).rowcount:
                    connection.execute(insert(lookups).values(topic=topic, times=times))


def most_looked_up(database: Database, most: int) -> dict[str, int]:
    query = select(lookups).order_by(lookups.c.times.desc(), lookups.c.topic).limit(most)
    with database.reading() as connection:
        return {row.topic: row.times for row in connection.execute(query)}
