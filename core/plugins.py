"""Registries of datasets and conditions. Built-in ones are loaded as a plugin's are: through entry points."""

import logging
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, Protocol, TypeVar

_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")


class Registered(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def order(self) -> int: ...


R = TypeVar("R", bound=Registered)


def require_types(plugin: object, types: Mapping[str, type]) -> None:
    for name, kind in types.items():
        if not isinstance(getattr(plugin, name, None), kind):
            raise TypeError(f"it needs the attribute {name}, of type {kind.__name__}")


class Registry(Mapping[str, R], Generic[R]):
    """An entry point names an instance of `kind`, or a subclass that takes no arguments.

    Each is imported when it is first needed. A plugin that cannot be used is skipped, and `broken` says why.
    `vet` is given a plugin and the built-in ones, and raises if the plugin is unfit.
    """

    def __init__(
        self,
        group: str,
        kind: type,
        built_in: Mapping[str, str],
        vet: Callable[[R, list[R]], None],
        reserved: Iterable[str] = (),
    ) -> None:
        self._group, self._kind, self._vet, self._reserved = group, kind, vet, {*reserved}
        self._built_in = {name: EntryPoint(name, value, group) for name, value in built_in.items()}
        self._loaded: dict[str, R] = {}
        self._broken: dict[str, str] = {}
        self._complete = False
        self._lock = threading.RLock()

    def is_built_in(self, name: str) -> bool:
        return name in self._built_in

    def plugins(self) -> list[R]:
        """Those that are not built in. Where none is installed, nothing is imported."""
        names = sorted(entry_points(group=self._group).names - self._built_in.keys())
        return [self[name] for name in names if name in self]

    def is_free(self, name: str) -> bool:
        """Whether a plugin could have this name."""
        return bool(_NAME.fullmatch(name)) and name not in self._reserved and name not in self

    def report(self, fault: str, error: BaseException) -> None:
        """Names a plugin's fault once, on standard error and in `broken`."""
        with self._lock:
            if fault not in self._broken:
                self._broken[fault] = f"{fault}: {type(error).__name__}: {error}"
                logging.getLogger(__name__).warning("%s", self._broken[fault])

    def _load(self, point: EntryPoint) -> R:
        found = point.load()
        is_class = isinstance(found, type) and issubclass(found, self._kind)
        made: R = found() if is_class else found
        if not isinstance(made, self._kind):
            raise TypeError(f"{point.value} is not a {self._kind.__name__}")
        require_types(made, {"name": str, "order": int})
        if made.name != point.name:
            raise ValueError(f"it calls itself {made.name!r}, which is not the name of its entry point")
        return made

    def _add_plugin(self, point: EntryPoint) -> None:
        try:
            if not _NAME.fullmatch(point.name):
                raise ValueError("a name takes up to 32 lower-case letters, digits and underscores")
            if not self.is_free(point.name):
                raise ValueError("its name is taken")
            with redirect_stdout(sys.stderr):  # which --json keeps for itself
                plugin = self._load(point)
                self._vet(plugin, [self[name] for name in self._built_in])
            self._loaded[point.name] = plugin
        except (Exception, SystemExit) as error:  # a stranger's module may raise anything
            source = f" from {point.dist.name}" if point.dist else ""
            self.report(f"The {self._kind.__name__.lower()} plugin {point.name!r}{source} was skipped", error)

    def _all(self) -> dict[str, R]:
        with self._lock:
            if not self._complete:
                self._complete = True
                self._loaded |= {name: self[name] for name in self._built_in}
                for point in sorted(entry_points(group=self._group), key=lambda point: point.value):
                    self._add_plugin(point)
                self._loaded = dict(sorted(self._loaded.items(), key=lambda pair: (pair[1].order, pair[0])))
            return self._loaded

    @property
    def broken(self) -> list[str]:
        with self._lock:
            self._all()
            return list(self._broken.values())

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
