"""Public questions and replies, from addresses pinned in data/sources.json and checked by SHA-256."""

import hashlib
import json
from functools import cache
from itertools import chain
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from ..atomic_write import atomic_write
from ..datasets import get_dataset
from ..errors import SnowlabError
from ..grading.examples import recognise
from ..records import Example, Recipe
from ..settings import SOURCES, Settings

FACTS = "factscore"


class Pinned(BaseModel):
    path: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class Source(BaseModel):
    name: str
    label: str
    title: str
    credit: str
    licence: str | None
    repo: str
    commit: str
    files: list[Pinned]
    once_kept: str | None = None  # what to do with a source that holds no trials, and is only kept
    recipe: Recipe = "own"  # of its trials' questions
    task: str = ""  # of its trials, where their questions do not tell

    @property
    def terms(self) -> str:
        licence = f"Licence: {self.licence}" if self.licence else "No licence is stated, so ask before you share it"
        megabytes = sum(file.size for file in self.files) / 1e6
        return f"By {self.credit}, from github.com/{self.repo}. {licence}. {megabytes:.1f} MB."

    @property
    def folder(self) -> Path:
        return Settings().home / "downloads" / self.name

    @property
    def held(self) -> bool:
        return all((self.folder / file.name).exists() for file in self.files)

    def keep(self, file: Pinned, content: bytes) -> Path:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(self.folder / file.name) as draft:
                draft.write_bytes(content)
        except OSError as error:
            raise SnowlabError(f"Cannot keep {file.name} in {self.folder}: {error.strerror}.") from None
        return self.folder / file.name


@cache
def sources() -> dict[str, Source]:
    return {name: Source(name=name, **rest) for name, rest in json.loads(SOURCES.read_bytes()).items()}


def get_source(name: str) -> Source:
    if name.lower() not in sources():
        raise SnowlabError(f"There is no source {name!r}. Choose from {', '.join(sources())}.")
    return sources()[name.lower()]


def identify(content: bytes) -> tuple[Source, Pinned] | None:
    """The pinned file that these bytes are, whatever it is now called."""
    for source in sources().values():
        for file in source.files:
            if file.size == len(content) and file.sha256 == hashlib.sha256(content).hexdigest():
                return source, file
    return None


def _copy(source: Source, file: Pinned, folder: Path) -> Path:
    if not folder.is_dir():
        raise SnowlabError(f"{folder} is not a folder.")
    candidates = list(folder.rglob(file.name))
    for path in chain(candidates, folder.rglob(f"*{PurePosixPath(file.path).suffix}")):  # it may have been renamed
        if (
            path.is_file()
            and path.stat().st_size == file.size
            and identify(content := path.read_bytes()) == (source, file)
        ):
            return source.keep(file, content)
    fault = "differs from the pinned file (its SHA-256 is another)" if candidates else "is missing"
    raise SnowlabError(
        f"In {folder}, {file.name} {fault}. Copy it from github.com/{source.repo} at {source.commit[:7]}."
    )


def fetch(source: Source, file: Pinned, folder: Path | None = None) -> Path:
    """One file, from upstream or from a folder. One that is held and intact is not fetched again."""
    if folder:
        return _copy(source, file, folder)
    import pooch

    pooch.get_logger().setLevel("ERROR")
    url = f"{Settings().upstream.rstrip('/')}/{source.repo}/{source.commit}/{file.path}"
    try:
        return Path(pooch.retrieve(url, f"sha256:{file.sha256}", file.name, source.folder))
    except OSError as error:  # which the errors of `requests` are
        raise SnowlabError(
            f"Could not download {url} ({type(error).__name__}). Check the network, or use --from FOLDER."
        ) from None
    except ValueError:
        raise SnowlabError(f"{url} is not the pinned file: its SHA-256 differs. Nothing was kept.") from None


def released_questions(task: str) -> list[Example]:
    dataset = get_dataset(task)
    if dataset.released is None:
        raise SnowlabError(f"No questions were released for {task}, so it has none. Use our generator's.")
    source, found = get_source(dataset.released.source), []
    for name in dataset.released.files:
        path = source.folder / name
        if not path.exists() or not identify(content := path.read_bytes()):
            raise SnowlabError(f"The released {task} questions are not here yet. Run: snowlab fetch {source.name}")
        found += [recognise(dataset.released_question(item), "released") for item in json.loads(content)]
    return [example.model_copy(update={"factors": {**example.factors, **dataset.usual}}) for example in found]
