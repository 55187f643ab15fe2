"""A collection as one HTML file, which needs no network."""

from jinja2.utils import htmlsafe_json_dumps

from ...records import now
from ...store.collections import Held
from ..document import document
from ..html import quiet, tag
from .frames import FILL_FRAMES, share_libraries
from .items import imported_note, items_html


def collection_file(held: Held) -> str:
    name = held.collection.name
    (items,), libraries = share_libraries([items_html(held.collection)])
    about = quiet(f"A collection from Snowball Lab, saved on {now():%Y-%m-%d}. ", imported_note(held.imported))
    filling = f'addEventListener("DOMContentLoaded", () => fillFrames(document, {htmlsafe_json_dumps(libraries)}));'
    return document(name, tag("main", "", tag("h1", "", name), about, items), f"{FILL_FRAMES}\n{filling}")
