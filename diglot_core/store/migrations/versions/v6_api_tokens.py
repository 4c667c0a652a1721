"""A token for each account, with which programs read a private corpus."""

from alembic import op
from sqlalchemy import Column

from diglot_core.store.column_types import varchar

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("accounts", Column("token_hash", varchar(64)))
