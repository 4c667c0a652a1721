"""Documents' licences and access."""

from alembic import op
from sqlalchemy import Column

from diglot_core.store.column_types import TEXT

revision = "7"
down_revision = "6"


def upgrade() -> None:
    for name in "licence", "access":
        op.add_column("documents", Column(name, TEXT, nullable=False, server_default=""))
