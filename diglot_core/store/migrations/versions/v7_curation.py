"""Documents' licences and access, and the roles in a library's corpora."""

from alembic import op
from sqlalchemy import Column

from diglot_core.store.column_types import TEXT, varchar

revision = "7"
down_revision = "6"


def upgrade() -> None:
    for name in "licence", "access":
        op.add_column("documents", Column(name, TEXT, nullable=False, server_default=""))
    op.create_table(
        "memberships",
        Column("corpus", varchar(20), primary_key=True),
        Column("name", varchar(40), primary_key=True),
        Column("role", varchar(20), nullable=False),
        Column("password_hash", TEXT),
    )
