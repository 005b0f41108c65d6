"""The issues that were pasted for a project, and the runs that members queued for their own devices."""

import sqlalchemy as sa

from hardwon.server.tables import Text, metadata, owner, required

issue_lists = sa.Table(
    "issue_lists",
    metadata,
    owner("project", primary_key=True),
    required("at"),
    required("issues", sa.JSON),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", Text, primary_key=True),
    owner("project"),
    owner("member"),
    required("playbook"),
    required("pinned", sa.JSON),  # The playbook as it was when the run was queued.
    required("number", sa.BigInteger),
    required("title"),
    required("body"),
    required("labels", sa.JSON),
    required("state"),
    required("queued"),
    sa.Column("token", Text),  # Of the device that claimed it.
    sa.Column("device", Text),  # Its name.
    sa.Column("started", Text),
    sa.Column("heard", Text),  # When that device last reported.
    sa.Column("cancelled_by", Text),
    sa.Column("ended", Text),
    sa.Column("result", sa.JSON(none_as_null=True)),
    sa.Index(None, "project", "queued"),
)
