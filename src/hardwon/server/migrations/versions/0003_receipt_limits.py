"""A quota and a retention for receipts. Those that are there count as arrived in this month."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_SIZES = {
    "receipts": "300 + length(data) + length(coalesce(fired, ''))"
    " + 2 * length(id || coalesce(attempt, '') || coalesce(lesson, ''))",
    "attempts": "300 + 2 * length(id)",
    "kept_texts": "300 + length(body)",
    "receipt_marks": "300",
}


def upgrade() -> None:
    op.add_column("receipt_positions", sa.Column("used", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("receipt_positions", sa.Column("since", TEXT))
    op.add_column("kept_texts", sa.Column("position", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "receipt_months",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("month", TEXT, nullable=False),
        sa.Column("first", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("receipt_months_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "month", name=op.f("receipt_months_pk")),
    )
    month = datetime.now(UTC).strftime("%Y-%m")
    op.execute(f"INSERT INTO receipt_months SELECT project, '{month}', 1 FROM receipt_positions")
    last = "SELECT last FROM receipt_positions WHERE project = kept_texts.project"
    op.execute(f"UPDATE kept_texts SET position = coalesce(({last}), 0)")
    for table, size in _SIZES.items():
        total = f"SELECT coalesce(sum({size}), 0) FROM {table} WHERE project = receipt_positions.project"
        op.execute(f"UPDATE receipt_positions SET used = used + ({total})")
