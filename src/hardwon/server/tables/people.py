"""Workspaces, their members and tokens, and the audit log. Times are text, as `files.now` gives them."""

import sqlalchemy as sa

from hardwon.server.tables import Text, metadata, owner, required

workspaces = sa.Table(
    "workspaces",
    metadata,
    sa.Column("id", Text, primary_key=True),
    required("name", unique=True),
    required("created"),
    required("revision", sa.BigInteger),  # Of its records. Each change adds one.
)

members = sa.Table(
    "members",
    metadata,
    sa.Column("id", Text, primary_key=True),
    owner("workspace"),
    required("name"),
    required("role"),
    sa.Column("projects", sa.JSON(none_as_null=True)),  # The ids that the role is limited to; null is all.
    required("created"),
    sa.Column("removed", Text),
    sa.UniqueConstraint("workspace", "name"),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("id", Text, primary_key=True),
    owner("member", index=True),
    required("hash", unique=True),
    required("kind"),
    required("name"),
    required("scopes", sa.JSON),
    required("created"),
    required("expires"),
    sa.Column("revoked", Text),
    sa.Column("last_used", Text),
    sa.Column("parent", Text),  # The token that made this one.
    sa.Column("link_maker", Text),  # Someone other than its member who made the link that it goes back to.
)

audit_log = sa.Table(
    "audit_log",
    metadata,
    sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    owner("workspace"),
    sa.Column("project", Text),  # No foreign key: an entry outlives its project.
    required("at"),
    required("actor"),
    sa.Column("token", Text),
    required("action"),
    required("subject"),
    required("details", sa.JSON),
    sa.Index(None, "workspace", "number"),
)
