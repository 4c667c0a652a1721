"""Users' level lists, and the lists of substitutions."""

from alembic import op
from sqlalchemy import Column, LargeBinary, String

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "lists",
        Column("kind", String(20), primary_key=True),
        Column("name", String(40), primary_key=True),
        Column("version", String(40), nullable=False),
        Column("packed", LargeBinary, nullable=False),
    )
