"""Adds searches' candidates, claims and large blobs, and keys study metrics on their analysis.

From here on, the tables of words, symbols and entries belong to the workflows that declare them.
Their rows stay where they are, so this takes no time and no space in a large ledger.
"""

import sqlalchemy as sa
from alembic import op

from wuglab.storage.migrations.versions.v0002_views import VIEWS

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("study_trial", sa.Column("measured_by", sa.Text))
    op.add_column("study_trial", sa.Column("candidate", sa.Integer))
    op.add_column("study_trial", sa.Column("fitted", sa.Text))
    op.execute("UPDATE study_trial SET measured_by = '0.1.0' WHERE measured")
    op.execute("ALTER TABLE study_trial DROP COLUMN measured")
    op.create_table(
        "candidate",
        sa.Column("study_id", sa.Integer, nullable=False),
        sa.Column("search", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("variant", sa.Text, nullable=False),
        sa.Column("dataset", sa.Text),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("objectives", sa.JSON),
        sa.Column("error", sa.Text),
        sa.Column("best", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("study_id", "search", "number", name="pk_candidate"),
        sa.ForeignKeyConstraint(
            ["study_id"], ["study.id"], name="fk_candidate_study_id", ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )
    for blob, key in (("trained_model", "trial_id"), ("snapshot", "attempt_id")):
        op.create_table(
            f"{blob}_part",
            sa.Column(key, sa.Integer, nullable=False),
            sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
            sa.Column("data", sa.LargeBinary, nullable=False),
            sa.PrimaryKeyConstraint(key, "number", name=f"pk_{blob}_part"),
            sa.ForeignKeyConstraint(
                [key], [f"{blob}.{key}"], name=f"fk_{blob}_part_{key}", ondelete="CASCADE"
            ),
        )
    op.create_table(
        "claim",
        sa.Column("driver", sa.Text, nullable=False),
        sa.Column("study", sa.Text, nullable=False),
        sa.Column("heartbeat_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("driver", name="pk_claim"),
    )
    # The other views, and any of the user's own, are built on this one and stay as they are.
    trials = f"VIEW trials AS {VIEWS['trials']} AND m.candidate IS NULL"
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP VIEW trials")
        op.execute(f"CREATE {trials}")
    else:
        op.execute(f"CREATE OR REPLACE {trials}")
