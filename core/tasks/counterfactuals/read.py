from ...reading.text import Text
from ...records import Reading
from .chain import Item


def read(item: Item, text: Text) -> Reading:
    import re

    found = re.findall(r"entailment|contradiction", text.lower)
    return Reading(answer=None if not found else "yes" if found[-1] == "entailment" else "no")
