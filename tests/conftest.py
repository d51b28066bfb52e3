import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.support.studies",
    "tests.support.postgresql",
    "tests.support.command",
    "tests.support.fake_mastodon",
    "tests.support.fake_facebook",
    "tests.support.browser",
    "tests.support.snac",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the developer's own installation."""
    for name in [name for name in os.environ if name.startswith("TRUSTSURVEY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TRUSTSURVEY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
