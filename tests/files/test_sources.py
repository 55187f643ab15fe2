import io

import pypdf
import pytest

from core.errors import SnowlabError
from core.files.sources import read_source

TEXT = "The café opened in 1998.\n\nIt’s “small”, and cost £40."
PICTURE = b"BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI"


def pdf(*pages, password=None):
    writer, name = pypdf.PdfWriter(), pypdf.generic.NameObject
    font = pypdf.generic.DictionaryObject({name("/Subtype"): name("/Type1"), name("/BaseFont"): name("/Helvetica")})
    for drawn in pages:
        page, stream = writer.add_blank_page(300, 300), pypdf.generic.DecodedStreamObject()
        page["/Resources"][name("/Font")] = pypdf.generic.DictionaryObject({name("/F"): font})
        stream.set_data(drawn if isinstance(drawn, bytes) else f"BT /F 12 Tf 9 99 Td ({drawn}) Tj ET".encode())
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, ending):
    assert read_source("a.md", f"{TEXT}\n".replace("\n", ending).encode(encoding)) == TEXT


@pytest.mark.parametrize("password", [None, ""])
def test_each_page_of_a_pdf_is_read(password):
    assert read_source("a", pdf("It opened.", b"", "It shut.", password=password)) == "It opened.\n\nIt shut."


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.txt", b" \n", "is empty"),
        ("a.txt", b"word " * 30, "has 149 characters. The limit is 100"),
        ("a.docx", b"PK\x03\x04", "is not a text, Markdown or PDF file"),
        ("a.pdf", b"<html>Not found</html>", "is a damaged PDF"),
        ("a.pdf", pdf("It opened.")[:300], "is a damaged PDF"),
        ("a.pdf", pdf("It opened.", password="secret"), "is encrypted"),
        ("a.pdf", pdf(PICTURE), "holds no text, so it may be a scan"),
        ("a.pdf", pdf("It opened.", PICTURE), "Page 2 of a.pdf is a picture"),
        ("a.pdf", pdf(*["word " * 12] * 3), "passes the limit of 100 characters on page 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_a_source_is_refused_with_its_cause(name, content, said):
    with pytest.raises(SnowlabError, match=said):
        read_source(name, content, 100)
