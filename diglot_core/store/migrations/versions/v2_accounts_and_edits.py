"""Accounts, the log of editors' work, pairs that wait for links, and counts of lookups."""

from alembic import op
from sqlalchemy import Column, DateTime

from diglot_core.store.column_types import INTEGER, TEXT, varchar

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "accounts",
        Column("name", varchar(40), primary_key=True),
        Column("role", varchar(20), nullable=False),
        Column("password_hash", TEXT, nullable=False),
        Column("stamp", varchar(32), nullable=False, unique=True),
    )
    op.create_table(
        "edits",
        Column("id", INTEGER, primary_key=True, autoincrement=False),
        Column("time", DateTime, nullable=False),
        Column("author", varchar(40), nullable=False),
        Column("kind", varchar(20), nullable=False, index=True),
        Column("topic", TEXT, nullable=False),
        Column("subject", TEXT, nullable=False),
        Column("value", TEXT),
        Column("undoes", INTEGER),
    )
    op.create_index("ix_edits_thing", "edits", ["topic", "subject"])
    op.create_table("pending", Column("pair_id", varchar(20), primary_key=True))
    op.create_table(
        "lookups",
        Column("topic", TEXT, primary_key=True),
        Column("times", INTEGER, nullable=False),
    )
