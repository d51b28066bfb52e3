"""The stored data. Only a migration may change its shape."""

from trustsurvey.study.models.answers import Answer, Draft, ListEntry, Pick, ShownList
from trustsurvey.study.models.base import Base, now
from trustsurvey.study.models.participants import (
    Coverage,
    Friend,
    Import,
    ImportState,
    Names,
    Participant,
    Participation,
    StoredCount,
)
from trustsurvey.study.models.studies import (
    Kind,
    OAuthApp,
    Revision,
    StoredCalibration,
    Study,
    SyntheticPopulation,
    Wave,
)

__all__ = [
    "Answer",
    "Base",
    "Coverage",
    "Draft",
    "Friend",
    "Import",
    "ImportState",
    "Kind",
    "ListEntry",
    "Names",
    "OAuthApp",
    "Participant",
    "Participation",
    "Pick",
    "Revision",
    "ShownList",
    "StoredCalibration",
    "StoredCount",
    "Study",
    "SyntheticPopulation",
    "Wave",
    "now",
]
