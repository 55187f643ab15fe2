"""Where things are kept. Read from the environment, which the launcher and the app share."""

from pathlib import Path

import platformdirs
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from .errors import SnowlabError

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SNOWLAB_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("snowlab"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("snowlab"))
    database_url: str | None = None
    threads: int = Field(0, ge=0)  # of the embedded model; 0 lets onnxruntime choose
    endpoints: dict[str, str] = {}  # further named endpoints, and their addresses
    hosted: bool = False  # nobody is the owner without the passcode
    upstream: str = "https://raw.githubusercontent.com"  # where `fetch` looks; a mirror must match the checksums

    def __init__(self) -> None:
        try:
            super().__init__()
        except ValidationError as error:
            first = error.errors()[0]
            raise SnowlabError(f"Check SNOWLAB_{str(first['loc'][0]).upper()}: {first['msg'].lower()}.") from None
        except SettingsError:
            raise SnowlabError('SNOWLAB_ENDPOINTS must be JSON, such as {"lab": "http://127.0.0.1:8000/v1"}.') from None

    @field_validator("home", "cache")
    @classmethod
    def _expand(cls, path: Path) -> Path:
        return path.expanduser()

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home.resolve() / 'snowlab.db'}"
