"""A small corpus in our own words, and a stand-in for Wikipedia on loopback."""

import json
from urllib.parse import parse_qs, urlsplit

from core.datasets.terms.corpus import build
from core.datasets.terms.table import own_folder

from .servers import Handler, Loopback

ARTICLES = {
    "Glimmerwick": "A glimmerwick is a small green lamp of the Ure valley.\n\nA glimmerwick burns moss oil, never wax.",
    "Moss oil": "Moss oil is pressed in Ure. It feeds the glimmerwick.",
    "Ure (valley)": "Ure is a wet place, known for moss.",
    "List of lamps": "Glimmerwick, torch.",
    "1887": "Moss oil was first sold.",
}


def json_lines(articles=ARTICLES):
    return "".join(json.dumps({"title": title, "text": text}) + "\n" for title, text in articles.items())


def add_corpus(folder):
    (folder / "corpus.jsonl").write_text(json_lines())
    return build(folder / "corpus.jsonl", own_folder(), "corpus.jsonl")


class _Api(Handler):
    def do_GET(self):
        title = parse_qs(urlsplit(self.path).query)["titles"][0]
        self.server.asked.append(title)
        self.server.agents.append(self.headers["User-Agent"])
        if self.server.waits:
            return self.reply(b"", 429, Retry_After=self.server.waits.pop(0))
        if self.server.broken:
            return self.reply(*self.server.broken)
        page = {
            "Firecrest": {
                "title": "Common firecrest",
                "lastrevid": 7,
                "extract": "A firecrest is a <b>tiny</b> green bird.",
            },
            "Mercury": {"title": title, "extract": "It may mean:", "pageprops": {"disambiguation": ""}},
        }.get(title, {"title": title, "missing": True})
        return self.reply(json.dumps({"query": {"pages": [page]}}).encode())


class MockWikipedia(Loopback):
    def __init__(self, monkeypatch):
        super().__init__(_Api)
        self.asked, self.broken = [], None
        self.agents, self.waits = [], []
        monkeypatch.setenv("SNOWLAB_WIKIPEDIA", self.address)


def strict_judge(prompt, _body):
    statement = prompt.rpartition("Statement: ")[2]
    return "FALSE. It burns *moss* oil." if "wax" in statement else "Hmm." if "old" in statement else "TRUE."
