"""Where things are kept. Read from the environment, which the launcher and the app share."""

import os
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from .errors import SnowlabError

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"
SOURCES = DATA / "sources.json"  # what `snowlab fetch` can bring
_BEARING = ("SNOWLAB_", "XDG_", "HOME", "USERPROFILE", "LOCALAPPDATA")
_read: dict[tuple[tuple[str, str], ...], dict[Any, Any]] = {}  # pydantic takes milliseconds, and a page asks often


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SNOWLAB_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("snowlab"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("snowlab"))
    database_url: str | None = Field(None, repr=False)
    threads: int = Field(0, ge=0)  # of the embedded model; 0 lets onnxruntime choose
    warm: bool = False  # load the owner's embedded model before the first question
    endpoints: dict[str, str] = {}  # further named endpoints, and their addresses
    contact: str = ""  # an email or web address that is given to Wikipedia, which then allows more requests
    upstream: str = "https://raw.githubusercontent.com"  # where `fetch` looks; a mirror must match the checksums

    # docs/hosting.md explains these.
    hosted: bool = False  # nobody is the owner without the passcode
    passcode: str = Field("", repr=False)
    class_passcode: str = Field("", repr=False)
    public_url: str = Field("", pattern=r"^(https?://[^\s?#]+)?$")  # where links point, if not the address in use
    disk_lasts: bool = False  # a hosted SQLite file outlives a restart
    visitor_models: Annotated[tuple[str, ...], NoDecode] = ()  # that visitors may ask, at the owner's cost
    visitor_providers: Annotated[tuple[str, ...], NoDecode] = ()  # for which visitors may enter their own key
    install_models: bool = False  # download the listed embedded models when the app starts
    visitor_calls: int = Field(100, ge=0)  # a day, on the owner's key
    daily_calls: int = Field(2000, ge=0)  # by all visitors together
    visitor_reply_tokens: int = Field(1024, ge=1)
    queue_length: int = Field(20, ge=0)  # visitors who may wait for the embedded model

    def __init__(self) -> None:
        environment = tuple((name, os.environ[name]) for name in os.environ if name.upper().startswith(_BEARING))
        if known := _read.get(environment):
            self.__setstate__(known)
            return
        try:
            super().__init__()
            _read[environment] = self.__getstate__()
        except ValidationError as error:
            first = error.errors()[0]
            raise SnowlabError(
                f"Check SNOWLAB_{str(first['loc'][0]).upper()}: {first['msg'].lower().removeprefix('value error, ')}."
            ) from None
        except SettingsError:
            raise SnowlabError('SNOWLAB_ENDPOINTS must be JSON, such as {"lab": "http://127.0.0.1:8000/v1"}.') from None

    @field_validator("home", "cache")
    @classmethod
    def _expand(cls, path: Path) -> Path:
        return path.expanduser()

    @field_validator("visitor_models", "visitor_providers", mode="before")
    @classmethod
    def _split(cls, names: str | tuple[str, ...]) -> tuple[str, ...]:
        """Names with commas between them. A JSON list reads the same."""
        listed = names.strip("[] \n").split(",") if isinstance(names, str) else names
        return tuple(dict.fromkeys(filter(None, (name.strip("\"' \n") for name in listed))))

    @field_validator("passcode", "class_passcode")
    @classmethod
    def _distinct(cls, passcode: str, info: ValidationInfo) -> str:
        if passcode and not passcode.strip():
            raise ValueError("it holds only spaces")
        if passcode and passcode.strip() == info.data.get("passcode"):
            raise ValueError("it must differ from the owner's passcode")
        return passcode.strip()

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home.resolve() / 'snowlab.db'}"
