"""Who made the link that a token came from, and who pushed a record. Neither is known of earlier rows."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("tokens", sa.Column("link_maker", TEXT))
    op.add_column("records", sa.Column("sender", TEXT))
