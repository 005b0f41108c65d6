"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "workspaces",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("created", TEXT, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("workspaces_pk")),
        sa.UniqueConstraint("name", name=op.f("workspaces_name_unique")),
    )
    op.create_table(
        "audit_log",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("workspace", TEXT, nullable=False),
        sa.Column("project", TEXT, nullable=True),
        sa.Column("at", TEXT, nullable=False),
        sa.Column("actor", TEXT, nullable=False),
        sa.Column("token", TEXT, nullable=True),
        sa.Column("action", TEXT, nullable=False),
        sa.Column("subject", TEXT, nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace"], ["workspaces.id"], name=op.f("audit_log_workspace_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("audit_log_pk")),
    )
    op.create_index(op.f("audit_log_workspace_number"), "audit_log", ["workspace", "number"], unique=False)
    op.create_table(
        "members",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("workspace", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("role", TEXT, nullable=False),
        sa.Column("projects", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("created", TEXT, nullable=False),
        sa.Column("removed", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace"], ["workspaces.id"], name=op.f("members_workspace_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("members_pk")),
        sa.UniqueConstraint("workspace", "name", name=op.f("members_workspace_name_unique")),
    )
    op.create_table(
        "projects",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("workspace", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("created", TEXT, nullable=False),
        sa.Column("repository", TEXT, nullable=True),
        sa.Column("branch", TEXT, nullable=True),
        sa.Column("commit", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace"], ["workspaces.id"], name=op.f("projects_workspace_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("projects_pk")),
        sa.UniqueConstraint("workspace", "name", name=op.f("projects_workspace_name_unique")),
    )
    op.create_table(
        "records",
        sa.Column("workspace", TEXT, nullable=False),
        sa.Column("shelf", TEXT, nullable=False),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("body", TEXT, nullable=True),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("upstream", TEXT, nullable=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace"], ["workspaces.id"], name=op.f("records_workspace_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace", "shelf", "path", name=op.f("records_pk")),
    )
    op.create_index(op.f("records_workspace_revision"), "records", ["workspace", "revision"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("due", TEXT, nullable=False),
        sa.Column("finished", TEXT, nullable=True),
        sa.Column("failure", TEXT, nullable=True),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("jobs_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "name", name=op.f("jobs_pk")),
    )
    op.create_table(
        "tokens",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("member", TEXT, nullable=False),
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("scopes", sa.JSON(), nullable=False),
        sa.Column("created", TEXT, nullable=False),
        sa.Column("expires", TEXT, nullable=False),
        sa.Column("revoked", TEXT, nullable=True),
        sa.Column("last_used", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["member"], ["members.id"], name=op.f("tokens_member_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tokens_pk")),
        sa.UniqueConstraint("hash", name=op.f("tokens_hash_unique")),
    )
    op.create_index(op.f("tokens_member"), "tokens", ["member"], unique=False)
