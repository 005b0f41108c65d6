"""The receipts that a project's devices sent, and what the assessment made of them."""

import sqlalchemy as sa

from hardwon.server.tables import Text, metadata, owner, required


def _index_where_set(column: str, *columns: str) -> sa.Index:
    where = sa.text(f"{column} IS NOT NULL")
    return sa.Index(f"receipts_{column}", "project", *columns, sqlite_where=where, postgresql_where=where)


receipts = sa.Table(
    "receipts",
    metadata,
    owner("project", primary_key=True),
    sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
    required("id"),
    required("at"),
    required("kind"),
    sa.Column("attempt", Text),
    sa.Column("lesson", Text),
    sa.Column("version", Text),
    required("data"),  # The other fields, as JSON.
    sa.Column("device", Text),  # The token that it came with. Null if a job wrote it.
    sa.Column("clone", Text),  # Whose ledger it is from, under any token. Null if it was written here.
    sa.Column("tokens", sa.Integer),  # This and the next repeat `data`, for queries.
    sa.Column("fired", Text),  # The lessons whose guards fired, each between two newlines.
    sa.UniqueConstraint("project", "id"),
    sa.Index(None, "project", "kind", "at"),
    sa.Index(None, "project", "device"),
    _index_where_set("attempt", "attempt", "kind"),
    _index_where_set("lesson", "lesson", "kind"),
    _index_where_set("fired", "position"),
)

# Whoever adds receipts holds this row until the commit, so positions become visible in their order.
receipt_positions = sa.Table(
    "receipt_positions",
    metadata,
    owner("project", primary_key=True),
    required("last", sa.BigInteger),
    required("used", sa.BigInteger, server_default="0"),  # Bytes of the quota.
    sa.Column("since", Text),  # Receipts that arrived before this day may have expired.
)

# The first position of each month in which receipts arrived.
receipt_months = sa.Table(
    "receipt_months",
    metadata,
    owner("project", primary_key=True),
    sa.Column("month", Text, primary_key=True),
    required("first", sa.BigInteger),
)

attempts = sa.Table(
    "attempts",
    metadata,
    owner("project", primary_key=True),
    sa.Column("id", Text, primary_key=True),
    required("clone"),  # The first to name it, and the only one that can add to it.
    sa.Column("started", Text),  # This and the rest are null until an `attempt` event has come.
    sa.Column("parent", Text),
    sa.Column("workflow", Text),
    sa.Column("data", Text),
    sa.Index(None, "project", "parent"),
)

kept_texts = sa.Table(
    "kept_texts",
    metadata,
    owner("project", primary_key=True),
    sa.Column("digest", Text, primary_key=True),
    required("body"),
    required("position", sa.BigInteger, server_default="0"),  # The end of the last batch that had it.
)

# The file that a device keeps as assessment.db, a row a part.
assessments = sa.Table(
    "assessments",
    metadata,
    owner("project", primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    required("digest"),
    required("store", sa.LargeBinary),  # Packed with zlib.
)

# How far each clone has got. It outlasts an admin's deletion, and goes back with a restored backup.
receipt_marks = sa.Table(
    "receipt_marks",
    metadata,
    owner("project", primary_key=True),
    sa.Column("clone", Text, primary_key=True),
    required("mark"),
)
