"""Studies, and what the researcher decides about them."""

from typing import Any

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from trustsurvey.study.models.base import Base, Dated, HoldsKey, owned_by


class Study(Base, Dated, HoldsKey):
    __tablename__ = "studies"
    # The participants' foreign key includes `synthetic`, so real and made-up people cannot mix.
    __table_args__ = (UniqueConstraint("id", "synthetic"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    synthetic: Mapped[bool]


class SyntheticPopulation(Base):
    """The made-up world of a synthetic study, from which its newcomers are drawn."""

    __tablename__ = "synthetic_populations"

    study_id: Mapped[int] = owned_by("studies", primary_key=True)
    seed: Mapped[int] = mapped_column(BigInteger)
    participants: Mapped[int]
    people_drawn: Mapped[int]


class Kind(Base):
    """A kind of interaction. Ids give the column order."""

    __tablename__ = "kinds"
    __table_args__ = (UniqueConstraint("study_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies")
    name: Mapped[str]


class Revision(Base, Dated):
    """The study file, as it was at one time."""

    __tablename__ = "revisions"
    __table_args__ = (UniqueConstraint("study_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies")
    number: Mapped[int]
    text: Mapped[str]


class Wave(Base, Dated):
    """A stretch of the study with one revision and one set of weights, frozen once it is used."""

    __tablename__ = "waves"
    __table_args__ = (UniqueConstraint("study_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies")
    number: Mapped[int]
    revision_id: Mapped[int] = mapped_column(ForeignKey("revisions.id"))
    weights: Mapped[dict[str, Any]]

    revision: Mapped[Revision] = relationship(lazy="joined", innerjoin=True)


class StoredCalibration(Base, Dated):
    __tablename__ = "calibrations"
    __table_args__ = (UniqueConstraint("study_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies")
    number: Mapped[int]
    wave_id: Mapped[int] = owned_by("waves")
    question: Mapped[str]
    algorithm: Mapped[str]
    direction: Mapped[str]
    grid: Mapped[str]
    weights: Mapped[dict[str, Any]]
    rank_difference: Mapped[float]
    participants: Mapped[int]

    wave: Mapped[Wave] = relationship()


class OAuthApp(Base, Dated):
    """Our registration with one server, sealed by the study's key."""

    __tablename__ = "oauth_apps"

    study_id: Mapped[int] = owned_by("studies", primary_key=True)
    server: Mapped[str] = mapped_column(primary_key=True)
    redirect_uri: Mapped[str] = mapped_column(primary_key=True)
    sealed_app: Mapped[bytes]
