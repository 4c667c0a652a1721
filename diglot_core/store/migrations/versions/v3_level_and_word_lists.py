"""Users' level lists, and the lists of substitutions."""

from alembic import op
from sqlalchemy import Column, LargeBinary

from diglot_core.store.column_types import varchar

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "lists",
        Column("kind", varchar(20), primary_key=True),
        Column("name", varchar(40), primary_key=True),
        Column("version", varchar(40), nullable=False),
        Column("packed", LargeBinary, nullable=False),
    )
