"""What machines that share a store must also share: rate limits and the trained model."""

from alembic import op
from sqlalchemy import Column, Integer, LargeBinary, String

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "attempts",
        Column("key", String(20), primary_key=True),
        Column("times", Integer, nullable=False),
        Column("expires", Integer, nullable=False, index=True),
    )
    op.create_table(
        "models",
        Column("digest", String(20), primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )
