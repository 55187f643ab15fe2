"""The source of a question, from a text, Markdown or PDF file."""

import io
import logging
import unicodedata

from ..errors import SnowlabError
from ..reading.source import MAX_SOURCE
from .rows import text_lines

MAX_SOURCE_BYTES = 20_000_000
_OTHER_KINDS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def _pdf_text(name: str, content: bytes, limit: int) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    locked = SnowlabError(f"{name} is encrypted. Save a copy with no password, or paste its text.")
    pages: list[str] = []
    scanned = []
    try:
        reader = pypdf.PdfReader(io.BytesIO(content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise locked
        for number, page in enumerate(reader.pages, 1):
            pages.append(page.extract_text().strip())
            if not pages[-1] and len(page.images):
                scanned.append(number)
            if sum(map(len, pages)) > limit:
                raise SnowlabError(f"{name} passes the limit of {limit:,} characters on page {number}. Shorten it.")
    except SnowlabError:
        raise
    except pypdf.errors.DependencyError:  # which only its ciphers have
        raise locked from None
    except Exception:  # a damaged file makes pypdf raise errors of many kinds
        raise SnowlabError(f"{name} is a damaged PDF. Save it again, or paste its text.") from None
    if not any(pages):
        raise SnowlabError(f"{name} holds no text, so it may be a scan. Run OCR on it, or paste its text.")
    if scanned:
        raise SnowlabError(
            f"Page {scanned[0]} of {name} is a picture with no text, so it may be a scan. "
            "Run OCR on it, leave such pages out, or paste the text."
        )
    return "\n\n".join(filter(None, pages)).translate(_LIGATURES)


def read_source(name: str, content: bytes, limit: int = MAX_SOURCE) -> str:
    """The kind of file is told from its content. `limit` is in characters."""
    if len(content) > MAX_SOURCE_BYTES:
        raise SnowlabError(
            f"{name} is over {MAX_SOURCE_BYTES // 10**6} MB, which is the limit for a source. Shorten it."
        )
    if content.lstrip().startswith(b"%PDF-"):
        text = _pdf_text(name, content, limit)
    elif content.startswith(_OTHER_KINDS):
        raise SnowlabError(f"{name} is not a text, Markdown or PDF file. Save it as one, or paste its text.")
    elif name.lower().endswith(".pdf"):
        raise SnowlabError(f"{name} is a damaged PDF. Save it again, or paste its text.")
    else:
        text = "".join(text_lines(name, io.BytesIO(content)))
    if not (text := "\n".join(text.splitlines()).strip()):
        raise SnowlabError(f"{name} is empty, or is not text. Save it as UTF-8.")
    if len(text) > limit:
        raise SnowlabError(f"{name} has {len(text):,} characters. The limit is {limit:,}: shorten it.")
    return text
