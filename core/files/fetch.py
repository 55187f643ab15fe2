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
from .rows import Content, size_of, whole

FACTS = "factscore"


class Pinned(BaseModel):
    path: str
    size: int
    sha256: str
    model: str = ""  # that replied, where the file does not say
    difficulty: str = ""  # of its questions, where the source has several

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.difficulty, self.model, PurePosixPath(self.path).name)))


class PublishedModel(BaseModel):
    label: str
    year: int  # of its release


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
    # Of a source whose replies are compared by model and year:
    models: dict[str, PublishedModel] = {}  # by the name that its trials have
    tasks: list[str] = []
    replies: int = 0
    asked: str = ""  # what is particular to its questions and prompts

    def run_of(self, file: Pinned) -> str:
        return f"{self.name}-{file.difficulty}" if file.difficulty else self.name

    @property
    def runs(self) -> dict[str, str]:
        """The runs that its replies become, each with its difficulty."""
        return {self.run_of(file): file.difficulty for file in self.files}

    @property
    def megabytes(self) -> float:
        return sum(file.size for file in self.files) / 1e6

    @property
    def terms(self) -> str:
        licence = f"Licence: {self.licence}" if self.licence else "No licence is stated, so ask before you share it"
        return f"By {self.credit}, from github.com/{self.repo}. {licence}. {self.megabytes:.1f} MB."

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


def sources_of_replies(task: str | None = None) -> list[Source]:
    """Those with named models' replies, the one with the newest model first."""
    found = [source for source in sources().values() if source.models and task in (None, *source.tasks)]
    return sorted(found, key=lambda source: -max(model.year for model in source.models.values()))


def get_source(name: str) -> Source:
    if (key := name.lower().replace("_", "-")) not in sources():
        raise SnowlabError(f"There is no source {name!r}. Choose from {', '.join(sources())}.")
    return sources()[key]


def identify(content: Content) -> tuple[Source, Pinned] | None:
    """The pinned file that this is, whatever it is now called."""
    size = size_of(content)
    for source in sources().values():
        for file in source.files:
            if file.size == size and file.sha256 == hashlib.sha256(whole(content)).hexdigest():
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
        f"In {folder}, {file.name} {fault}. Copy {file.path} from github.com/{source.repo} at {source.commit[:7]}."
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
