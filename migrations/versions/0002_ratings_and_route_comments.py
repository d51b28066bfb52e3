"""Ratings and route comments"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "listings",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("name_hash", sa.LargeBinary(), nullable=False),
        sa.Column("sealed_name", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name=op.f("fk_listings_participant_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant_id", name=op.f("pk_listings")),
        sa.UniqueConstraint("name_hash", name=op.f("uq_listings_name_hash")),
    )
    op.create_table(
        "ratings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("wave_id", sa.Integer(), nullable=False),
        sa.Column("rated_id", sa.Integer(), nullable=True),
        sa.Column("friend_number", sa.Integer(), nullable=True),
        sa.Column("points", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("answered_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id", "friend_number"],
            ["friends.participant_id", "friends.number"],
            name=op.f("fk_ratings_participant_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name=op.f("fk_ratings_rater"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["rated_id"], ["participants.id"], name=op.f("fk_ratings_rated_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["wave_id"], ["waves.id"], name=op.f("fk_ratings_wave_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ratings")),
        sa.UniqueConstraint(
            "participant_id", "friend_number", name=op.f("uq_ratings_participant_id_friend_number")
        ),
        sa.UniqueConstraint(
            "participant_id", "rated_id", name=op.f("uq_ratings_participant_id_rated_id")
        ),
    )
    with op.batch_alter_table("ratings", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_ratings_rated_id"), ["rated_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_ratings_wave_id"), ["wave_id"], unique=False)

    op.create_table(
        "route_comments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("wave_id", sa.Integer(), nullable=False),
        sa.Column("scenario", sa.Text(), nullable=False),
        sa.Column("route", sa.Text(), nullable=False),
        sa.Column("stance", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("hidden_at", sa.DateTime(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name=op.f("fk_route_comments_participant_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["wave_id"], ["waves.id"], name=op.f("fk_route_comments_wave_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_route_comments")),
        sa.UniqueConstraint(
            "participant_id",
            "wave_id",
            "scenario",
            name=op.f("uq_route_comments_participant_id_wave_id_scenario"),
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("route_comments", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_route_comments_wave_id_scenario_route"),
            ["wave_id", "scenario", "route"],
            unique=False,
        )

    op.create_table(
        "judgements",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("wave_id", sa.Integer(), nullable=False),
        sa.Column("scenario", sa.Text(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("comment_id", sa.Integer(), nullable=True),
        sa.Column("seed_number", sa.Integer(), nullable=True),
        sa.Column("author_class", sa.Text(), nullable=False),
        sa.Column("sign", sa.Integer(), nullable=True),
        sa.Column("answered_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["comment_id"],
            ["route_comments.id"],
            name=op.f("fk_judgements_comment_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name=op.f("fk_judgements_participant_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["wave_id"], ["waves.id"], name=op.f("fk_judgements_wave_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_judgements")),
        sa.UniqueConstraint(
            "participant_id",
            "wave_id",
            "scenario",
            "place",
            name=op.f("uq_judgements_participant_id_wave_id_scenario_place"),
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("judgements", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_judgements_comment_id"), ["comment_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_judgements_wave_id"), ["wave_id"], unique=False)
