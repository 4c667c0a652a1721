"""What machines that share a store must also share: rate limits and the trained model."""

from alembic import op
from sqlalchemy import Column, LargeBinary

from diglot_core.store.column_types import INTEGER, varchar

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "attempts",
        Column("key", varchar(20), primary_key=True),
        Column("times", INTEGER, nullable=False),
        Column("expires", INTEGER, nullable=False, index=True),
    )
    op.create_table(
        "models",
        Column("digest", varchar(20), primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )
