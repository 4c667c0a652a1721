"""Accounts, the log of editors' work, pairs that wait for links, and counts of lookups."""

from alembic import op
from sqlalchemy import Column, DateTime, Integer, String, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "accounts",
        Column("name", String(40), primary_key=True),
        Column("role", String(20), nullable=False),
        Column("password_hash", Text, nullable=False),
        Column("stamp", String(32), nullable=False, unique=True),
    )
    op.create_table(
        "edits",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("time", DateTime, nullable=False),
        Column("author", String(40), nullable=False),
        Column("kind", String(20), nullable=False, index=True),
        Column("topic", Text, nullable=False),
        Column("subject", Text, nullable=False),
        Column("value", Text),
        Column("undoes", Integer),
    )
    op.create_index("ix_edits_thing", "edits", ["topic", "subject"])
    op.create_table("pending", Column("pair_id", String(20), primary_key=True))
    op.create_table(
        "lookups",
        Column("topic", Text, primary_key=True),
        Column("times", Integer, nullable=False),
    )
