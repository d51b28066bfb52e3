"""oTree's production server, with three form pages, as the survey benchmark's peer."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import requests

from benchmarks.postgresql import free_port

SETTINGS = """
SESSION_CONFIGS = [dict(name="forms", app_sequence=["forms"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE, REAL_WORLD_CURRENCY_CODE, USE_POINTS = "en", "USD", False
SECRET_KEY = ADMIN_PASSWORD = "only for this benchmark"
ADMIN_USERNAME = "admin"
"""
APP = """
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "forms", None, 1

class Subsession(BaseSubsession):
    pass

class Group(BaseGroup):
    pass

class Player(BasePlayer):
    mood = models.IntegerField(choices=[1, 2, 3, 4, 5], widget=widgets.RadioSelect)
    pet = models.StringField(choices=["cat", "dog"], widget=widgets.RadioSelect)
    comment = models.LongStringField()

class Mood(Page):
    form_model, form_fields = "player", ["mood"]

class Pet(Page):
    form_model, form_fields = "player", ["pet"]

class Comment(Page):
    form_model, form_fields = "player", ["comment"]

class Thanks(Page):
    pass

page_sequence = [Mood, Pet, Comment, Thanks]
"""
FORM = '<meta name="study" content="synthetic">{{ formfields }}{{ next_button }}'
PAGES = {"Mood": FORM, "Pet": FORM, "Comment": FORM, "Thanks": '<p id="finished">Thank you</p>'}


@contextmanager
def serving_otree(program: Path, participants: int) -> Iterator[str]:
    """Yields the link that takes each visitor in as a new participant."""
    with tempfile.TemporaryDirectory() as scratch:
        project = _write_project(Path(scratch))
        environment = os.environ | {"OTREE_PRODUCTION": "1"}
        address = f"127.0.0.1:{free_port()}"
        with subprocess.Popen(
            [program.resolve(), "prodserver1of2", address],
            cwd=project,
            env=environment | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as server:
            try:
                yield _open_session(f"http://{address}", participants)
            finally:
                for process in psutil.Process(server.pid).children(recursive=True):
                    process.kill()
                server.kill()


def _write_project(folder: Path) -> Path:
    for name in ("forms", "_static"):
        (folder / name).mkdir()
    (folder / "settings.py").write_text(SETTINGS)
    (folder / "forms" / "__init__.py").write_text(APP)
    for name, content in PAGES.items():
        page = "{{ block title }}?{{ endblock }}{{ block content }}" + content + "{{ endblock }}"
        (folder / "forms" / f"{name}.html").write_text(page)
    return folder


def _open_session(origin: str, participants: int) -> str:
    asked: dict[str, str | int] = {"session_config_name": "forms", "num_participants": participants}
    for _ in range(150):
        with suppress(requests.ConnectionError):
            reply = requests.post(f"{origin}/api/sessions", json=asked, timeout=60)
            return str(reply.json()["session_wide_url"])
        time.sleep(0.2)
    raise RuntimeError("oTree did not start")
