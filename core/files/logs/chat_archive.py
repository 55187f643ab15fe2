"""The zip that ChatGPT and Claude send. Only its conversations are unpacked, so its pictures may be of any size."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain

from ...errors import SnowlabError
from ..rows import Content, Rejected, Row, read_rows, refuse_large

_CONVERSATIONS = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")


def rows(name: str, content: Content) -> Iterator[Row | Rejected] | None:
    """A row for each conversation, or None if this is no such archive."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content) if isinstance(content, bytes) else content)
    except zipfile.BadZipFile:
        return None
    paths = sorted(filter(_CONVERSATIONS.fullmatch, archive.namelist()))

    def unpacked(path: str) -> Iterator[Row | Rejected]:
        refuse_large(f"{path} in {name}", archive.getinfo(path).file_size)
        try:
            return read_rows(path, archive.read(path))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise SnowlabError(f"{name} is damaged or locked ({error}). Download it again.") from None

    found = chain.from_iterable(map(unpacked, paths))
    return (row._replace(number=number) for number, row in enumerate(found, 1)) if paths else None
