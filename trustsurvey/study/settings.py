"""An installation's settings. Each is read from the environment as TRUSTSURVEY_<NAME>."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from trustsurvey.defaults import DEFAULT_PORT
from trustsurvey.errors import InputError
from trustsurvey.sources.facebook.oauth import App
from trustsurvey.sources.guarded_http import origin_of

PREFIX = "TRUSTSURVEY_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    home: Path = Field(
        default=Path("~/.trustsurvey"),
        description="The folder that holds the key, the database and the job queue.",
    )
    database_url: str | None = Field(
        default=None, description="A PostgreSQL or SQLite URL, in place of the home's database."
    )
    base_url: str | None = Field(
        default=None, description="The address at which participants reach the server."
    )
    allowed_servers: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(),
        description="Origins that may be called although they are not public https hosts.",
    )
    facebook_app_id: str | None = Field(default=None, description="Your app's id at Meta.")
    facebook_app_secret: SecretStr | None = Field(default=None, description="That app's secret.")
    facebook_version: str = Field(
        default="v27.0", pattern=r"^v\d+\.\d+$", description="The version of the Graph API."
    )
    facebook_url: str | None = Field(
        default=None, description="A test server, in place of both of Facebook's hosts."
    )

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("base_url", "facebook_url")
    @classmethod
    def _only_an_origin(cls, url: str | None) -> str | None:
        if url and url.rstrip("/").count("/") != 2:
            raise ValueError("give a scheme and host with no path, such as https://study.example")
        return url and origin_of(url)

    @field_validator("allowed_servers", mode="before")
    @classmethod
    def _origins(cls, servers: str | tuple[str, ...]) -> tuple[str, ...]:
        listed = servers.replace(",", " ").split() if isinstance(servers, str) else servers
        for server in listed:
            if "://" not in server:
                raise ValueError(f"{server!r} must start with http:// or https://")
        return tuple(map(origin_of, listed))

    @property
    def public_url(self) -> str:
        return self.base_url or f"http://127.0.0.1:{DEFAULT_PORT}"

    def facebook_app(self) -> App:
        if not (self.facebook_app_id and self.facebook_app_secret):
            raise InputError(
                f"Facebook needs {PREFIX}FACEBOOK_APP_ID and {PREFIX}FACEBOOK_APP_SECRET."
            )
        dialog, graph = (
            f"{self.facebook_url or f'https://{host}.facebook.com'}/{self.facebook_version}"
            for host in ("www", "graph")
        )
        return App(self.facebook_app_id, self.facebook_app_secret.get_secret_value(), dialog, graph)

    def study_url(self, name: str, address: str | None = None) -> str:
        return f"{address or self.public_url}/s/{name}/"

    def sign_in_url(self, token: str | None, address: str | None = None) -> str:
        return f"{address or self.public_url}/research/" + (f"link/{token}" if token else "")


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = error["msg"].removeprefix("Value error, ")
        raise InputError(f"{PREFIX}{str(error['loc'][0]).upper()}: {cause}") from None
