"""Where things are kept. Read from the environment, which the launcher and the app share."""

from pathlib import Path

import platformdirs
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SNOWLAB_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("snowlab"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("snowlab"))
    database_url: str | None = None
    threads: int = 0  # of the embedded model; 0 lets onnxruntime choose

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home.expanduser().resolve() / 'snowlab.db'}"
