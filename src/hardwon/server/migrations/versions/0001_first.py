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
        "signing_keys",
        sa.Column("workspace", TEXT, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("public", TEXT, nullable=False),
        sa.Column("private", TEXT, nullable=True),
        sa.Column("rotation", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("created", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace"], ["workspaces.id"], name=op.f("signing_keys_workspace_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace", "number", name=op.f("signing_keys_pk")),
    )
    op.create_table(
        "assessments",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("store", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("assessments_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "number", name=op.f("assessments_pk")),
    )
    op.create_table(
        "attempts",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("clone", TEXT, nullable=False),
        sa.Column("started", TEXT, nullable=True),
        sa.Column("parent", TEXT, nullable=True),
        sa.Column("workflow", TEXT, nullable=True),
        sa.Column("data", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("attempts_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "id", name=op.f("attempts_pk")),
    )
    op.create_index(op.f("attempts_project_parent"), "attempts", ["project", "parent"], unique=False)
    op.create_table(
        "issue_lists",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("at", TEXT, nullable=False),
        sa.Column("issues", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("issue_lists_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", name=op.f("issue_lists_pk")),
    )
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
        "kept_texts",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("body", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("kept_texts_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "digest", name=op.f("kept_texts_pk")),
    )
    op.create_table(
        "package_items",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("since", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("until", sa.Integer(), nullable=True),
        sa.Column("lesson", TEXT, nullable=False),
        sa.Column("version", TEXT, nullable=False),
        sa.Column("body", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("package_items_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "digest", "since", name=op.f("package_items_pk")),
    )
    op.create_table(
        "package_versions",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("created", TEXT, nullable=False),
        sa.Column("target", sa.JSON(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("added", sa.Integer(), nullable=False),
        sa.Column("removed", sa.Integer(), nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("share", sa.Integer(), nullable=False),
        sa.Column("reason", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("package_versions_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "number", name=op.f("package_versions_pk")),
    )
    op.create_table(
        "receipt_marks",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("clone", TEXT, nullable=False),
        sa.Column("mark", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("receipt_marks_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "clone", name=op.f("receipt_marks_pk")),
    )
    op.create_table(
        "receipt_positions",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("last", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("receipt_positions_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", name=op.f("receipt_positions_pk")),
    )
    op.create_table(
        "receipts",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("position", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("at", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("attempt", TEXT, nullable=True),
        sa.Column("lesson", TEXT, nullable=True),
        sa.Column("version", TEXT, nullable=True),
        sa.Column("data", TEXT, nullable=False),
        sa.Column("device", TEXT, nullable=True),
        sa.Column("clone", TEXT, nullable=True),
        sa.Column("tokens", sa.Integer(), nullable=True),
        sa.Column("fired", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("receipts_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "position", name=op.f("receipts_pk")),
        sa.UniqueConstraint("project", "id", name=op.f("receipts_project_id_unique")),
    )
    op.create_index(
        "receipts_attempt",
        "receipts",
        ["project", "attempt", "kind"],
        unique=False,
        sqlite_where=sa.text("attempt IS NOT NULL"),
        postgresql_where=sa.text("attempt IS NOT NULL"),
    )
    op.create_index(
        "receipts_fired",
        "receipts",
        ["project", "position"],
        unique=False,
        sqlite_where=sa.text("fired IS NOT NULL"),
        postgresql_where=sa.text("fired IS NOT NULL"),
    )
    op.create_index(
        "receipts_lesson",
        "receipts",
        ["project", "lesson", "kind"],
        unique=False,
        sqlite_where=sa.text("lesson IS NOT NULL"),
        postgresql_where=sa.text("lesson IS NOT NULL"),
    )
    op.create_index(op.f("receipts_project_device"), "receipts", ["project", "device"], unique=False)
    op.create_index(op.f("receipts_project_kind_at"), "receipts", ["project", "kind", "at"], unique=False)
    op.create_table(
        "rollouts",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("sequence", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("staging", sa.Integer(), nullable=True),
        sa.Column("target", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("rollouts_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", name=op.f("rollouts_pk")),
    )
    op.create_table(
        "runs",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project", TEXT, nullable=False),
        sa.Column("member", TEXT, nullable=False),
        sa.Column("playbook", TEXT, nullable=False),
        sa.Column("pinned", sa.JSON(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("body", TEXT, nullable=False),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("queued", TEXT, nullable=False),
        sa.Column("token", TEXT, nullable=True),
        sa.Column("device", TEXT, nullable=True),
        sa.Column("started", TEXT, nullable=True),
        sa.Column("heard", TEXT, nullable=True),
        sa.Column("cancelled_by", TEXT, nullable=True),
        sa.Column("ended", TEXT, nullable=True),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("runs_member_fk"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("runs_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("runs_pk")),
    )
    op.create_index(op.f("runs_project_queued"), "runs", ["project", "queued"], unique=False)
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
        sa.Column("parent", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["member"], ["members.id"], name=op.f("tokens_member_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tokens_pk")),
        sa.UniqueConstraint("hash", name=op.f("tokens_hash_unique")),
    )
    op.create_index(op.f("tokens_member"), "tokens", ["member"], unique=False)
    op.create_table(
        "vectors",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("model", TEXT, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("vectors_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "digest", "model", name=op.f("vectors_pk")),
    )
    op.create_table(
        "device_manifests",
        sa.Column("project", TEXT, nullable=False),
        sa.Column("token", TEXT, nullable=False),
        sa.Column("clone", TEXT, nullable=False),
        sa.Column("reported", TEXT, nullable=False),
        sa.Column("manifest", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.id"], name=op.f("device_manifests_project_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["token"], ["tokens.id"], name=op.f("device_manifests_token_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "token", "clone", name=op.f("device_manifests_pk")),
    )
