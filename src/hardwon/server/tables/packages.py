"""Signing keys, the versions of each project's package, and what devices say they have."""

import sqlalchemy as sa

from hardwon.server.tables import Text, metadata, owner, required

signing_keys = sa.Table(
    "signing_keys",
    metadata,
    owner("workspace", primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    required("public"),
    sa.Column("private", Text),  # PKCS #8. Erased when the next key is made.
    sa.Column("rotation", sa.JSON(none_as_null=True)),  # In which the key before it signs this one.
    required("created"),
)

rollouts = sa.Table(
    "rollouts",
    metadata,
    owner("project", primary_key=True),
    required("sequence", sa.BigInteger),  # Of the last statement.
    required("revision", sa.BigInteger),  # Of the newest review record that was looked at.
    sa.Column("staging", sa.Integer),  # The share that a new version starts with; null is all at once.
    required("target", sa.JSON),
)

package_versions = sa.Table(
    "package_versions",
    metadata,
    owner("project", primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    required("created"),
    required("target", sa.JSON),
    required("size", sa.Integer),
    required("added", sa.Integer),
    required("removed", sa.Integer),
    required("state"),
    required("share", sa.Integer),  # Of devices, in percent.
    sa.Column("reason", Text),
)

# A row for each run of versions that holds an item, so that a version costs only what changed.
package_items = sa.Table(
    "package_items",
    metadata,
    owner("project", primary_key=True),
    sa.Column("digest", Text, primary_key=True),
    sa.Column("since", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("until", sa.Integer),  # The first version without it.
    required("lesson"),
    required("version"),  # The lesson's.
    required("body"),
)

device_manifests = sa.Table(
    "device_manifests",
    metadata,
    owner("project", primary_key=True),
    owner("token", primary_key=True),
    sa.Column("clone", Text, primary_key=True),
    required("reported"),
    required("manifest", sa.JSON),
)
