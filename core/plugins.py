"""Registries of datasets and conditions. Built-in ones are loaded as a plugin's are: through entry points."""

import logging
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, Protocol, TypeVar

_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")


class Registered(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def order(self) -> int: ...


R = TypeVar("R", bound=Registered)


class Registry(Mapping[str, R], Generic[R]):
    """An entry point names an instance of `kind`, or a subclass that takes no arguments.

    Each is imported when it is first needed. One that cannot be used is skipped, and `broken` says why.
    """

    def __init__(self, group: str, kind: type, built_in: Mapping[str, str], reserved: Iterable[str] = ()) -> None:
        self._group, self._kind, self._reserved = group, kind, {*reserved, *built_in}
        self._built_in = {name: EntryPoint(name, value, group) for name, value in built_in.items()}
        self._loaded: dict[str, R] = {}
        self._broken: list[str] = []
        self._complete = False
        self._lock = threading.RLock()

    def _load(self, point: EntryPoint) -> R:
        found = point.load()
        made: R = found() if isinstance(found, type) else found
        if not isinstance(made, self._kind):
            raise TypeError(f"{point.value} is not a {self._kind.__name__}")
        if made.name != point.name or not _NAME.fullmatch(point.name):
            raise ValueError("its name must be its entry point's, in lower-case letters, digits and underscores")
        return made

    def _add_plugin(self, point: EntryPoint) -> None:
        try:
            if point.name in self._reserved or point.name in self._loaded:
                raise ValueError("its name is taken")
            self._loaded[point.name] = self._load(point)
        except (Exception, SystemExit) as error:  # a stranger's module may raise anything
            source = f" from {point.dist.name}" if point.dist else ""
            self._broken.append(f"The plugin {point.name!r}{source} was skipped: {type(error).__name__}: {error}")
            logging.getLogger(__name__).warning(self._broken[-1])

    def _all(self) -> dict[str, R]:
        with self._lock:
            if not self._complete:
                self._complete = True
                self._loaded |= {name: self[name] for name in self._built_in}
                for point in entry_points(group=self._group):
                    self._add_plugin(point)
                self._loaded = dict(sorted(self._loaded.items(), key=lambda pair: (pair[1].order, pair[0])))
            return self._loaded

    @property
    def broken(self) -> list[str]:
        self._all()
        return self._broken

    def __getitem__(self, name: str) -> R:
        if name in self._loaded:
            return self._loaded[name]
        if name not in self._built_in:
            return self._all()[name]
        with self._lock:
            return self._loaded.setdefault(name, self._load(self._built_in[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())
