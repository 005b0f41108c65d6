"""Projects, their records and their jobs."""

import sqlalchemy as sa

from hardwon.server.tables import Text, metadata, owner, required

projects = sa.Table(
    "projects",
    metadata,
    sa.Column("id", Text, primary_key=True),
    owner("workspace"),
    required("name"),
    required("created"),
    sa.Column("repository", Text),  # The attached remote, with no credentials.
    sa.Column("branch", Text),
    sa.Column("commit", Text),  # That its lessons were last read from.
    sa.UniqueConstraint("workspace", "name"),
)

# What a device keeps as files, a row a file.
records = sa.Table(
    "records",
    metadata,
    owner("workspace", primary_key=True),
    sa.Column("shelf", Text, primary_key=True),  # A project's id, or `org`.
    sa.Column("path", Text, primary_key=True),
    sa.Column("body", Text),  # Null once deleted, so that nodes learn of it.
    required("source"),  # What wrote this body: `server`, `push` or `index`.
    sa.Column("sender", Text),  # Of a pushed body: the member whose token sent it.
    sa.Column("upstream", Text),  # The digest of what the repository last had here.
    required("revision", sa.BigInteger),
    # Of a file that began on the server, the texts that were written here, oldest first. Null for any other.
    sa.Column("written", sa.JSON(none_as_null=True)),
    sa.Index(None, "workspace", "revision"),
)

jobs = sa.Table(
    "jobs",
    metadata,
    owner("project", primary_key=True),
    sa.Column("name", Text, primary_key=True),
    required("due"),
    sa.Column("finished", Text),
    sa.Column("failure", Text),
    sa.Column("result", sa.JSON(none_as_null=True)),
)

vectors = sa.Table(
    "vectors",
    metadata,
    owner("project", primary_key=True),
    sa.Column("digest", Text, primary_key=True),  # Of the text that was embedded.
    sa.Column("model", Text, primary_key=True),
    required("data", sa.LargeBinary),
)
