import hashlib
import html
import json
import re
from urllib.parse import parse_qs

import pytest

from core import grade
from core.engine.intake import import_source
from core.files import fetch
from core.store.filters import Filter
from core.ui.published import download
from tests.support.imports import ASKED, RIGHT, WRONG
from tests.support.servers import Handler, Loopback
from tests.ui.test_hosted import owners_tab

REPLIES = {"easy": [RIGHT, RIGHT], "hard": [WRONG, WRONG, WRONG, RIGHT, ""]}


def content(difficulty):
    completions = [{"full_model_response": reply} for reply in REPLIES[difficulty]]
    result = {"question": ASKED, "expected_answer": "Yes", "completions": completions}
    return json.dumps({"average_best_score": 1, "results": [result]}).encode()


class Mirror(Handler):
    def do_GET(self):
        self.server.asked += 1
        self.reply(content(self.path.rpartition("/")[2]), self.server.status)


@pytest.fixture
def mirror(monkeypatch):
    files = [
        {
            "path": name,
            "size": len(body),
            "sha256": hashlib.sha256(body).hexdigest(),
            "model": "big",
            "difficulty": name,
        }
        for name, body in zip(REPLIES, map(content, REPLIES), strict=True)
    ]
    about = {"label": "Toy", "title": "Toy replies", "credit": "us", "licence": "MIT", "repo": "a/b", "commit": "c"}
    models = {"big": {"label": "Big One", "year": 2025}}
    source = fetch.Source(name="toy", files=files, models=models, tasks=["primes"], replies=7, **about)
    monkeypatch.setattr(fetch, "sources", lambda: {"toy": source})
    monkeypatch.setattr(download, "_latest", download.Background())
    with Loopback(Mirror) as server:
        server.asked, server.status, server.source = 0, 200, source
        monkeypatch.setenv("SNOWLAB_UPSTREAM", server.address)
        yield server


def downloaded(shown):
    shown.app.button(key="published.download").click()
    shown.run()
    download._latest.wait()
    return shown.run()


def link_to(shown, label):
    return next((link.proto for link in shown.app.get("page_link") if link.proto.label.startswith(label)), None)


def test_one_agreed_download_gives_rates_that_link_to_their_failures(page, mirror, store):
    shown = page("published")
    assert "from github.com/a/b. Licence: MIT." in shown.text and mirror.asked == 0
    downloaded(shown)
    assert "Big One2025Toy, hard75.0%30 to 953/41 no clear answerSee 3" in shown.text
    assert "Big One2025Toy, easy0.0%0 to 660/2nonenone" in shown.text
    assert "the error rate is 75% for Big One." in shown.text and not shown.app.button
    (query,) = re.findall(r'href="failures\?([^"]*)"', "".join(one.proto.body for one in shown.app.get("html")))
    assert "3 trials. Click" in page("failures", **parse_qs(html.unescape(query), keep_blank_values=True)).text


@pytest.mark.parametrize("name", ["home", "primes"])
def test_the_failures_are_one_click_away(page, mirror, store, name):
    assert link_to(page(name), "Do large models fail too?")
    import_source(store, mirror.source)
    query = link_to(page(name), "See large models' failures").query_string
    assert "3 trials. Click" in page("failures", **parse_qs(query)).text


def test_a_task_with_no_published_replies_has_no_link(page, mirror):
    assert not link_to(page("flights"), "Do large models fail too?")
    assert "No replies are published for the task 'flights'" in page("published", task="flights").text


def test_a_failed_download_says_what_to_do_and_can_be_tried_again(page, mirror):
    mirror.status = 503
    shown = downloaded(page("published"))
    assert "snowlab fetch toy --from FOLDER" in shown.text
    mirror.status = 200
    assert "75.0%" in downloaded(shown).text and "Could not download" not in shown.text


def test_a_rate_on_few_of_the_replies_is_not_the_takeaway(page, mirror, store):
    import_source(store, mirror.source)
    empty = next(store.find(Filter(run=("toy-hard",), outcome=("unreadable",))))
    store.add([empty.model_copy(update={"id": f"empty{n}", "slot": None}) for n in range(3)])
    assert "Toy, easy: among models of 2025" in page("published").text


def test_a_live_reply_in_the_same_run_is_not_counted(page, mirror, store):
    import_source(store, mirror.source)
    store.add([grade(ASKED, WRONG).model_copy(update={"run": "toy-hard", "model": "big", "origin": "live"})])
    assert "3/4" in page("published").text


def test_visitors_see_what_the_owner_downloads(page, mirror, hosted, monkeypatch):
    monkeypatch.setenv("SNOWLAB_PASSCODE", "PRIVATE-code")
    visitor = page("published")
    assert "Its owner can add them" in visitor.text and not visitor.app.button
    owner = owners_tab(page, "published")
    assert "visitors will see" in owner.text
    downloaded(owner)
    assert "75.0%" in visitor.run().text


def test_what_was_fetched_another_way_stays_hidden_until_the_owner_shows_it(page, mirror, store, hosted, monkeypatch):
    monkeypatch.setenv("SNOWLAB_PASSCODE", "PRIVATE-code")
    import_source(store, mirror.source)
    assert "75.0%" not in page("published").text
    owners_tab(page, "published").click("Show Toy to visitors")
    assert "75.0%" in page("published").text
