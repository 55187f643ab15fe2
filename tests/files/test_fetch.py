import json

import pytest

from core.engine.intake import import_file, import_source
from core.errors import SnowlabError
from core.files.fetch import get_source, released_questions, sources
from core.store.filters import Filter
from tests.support.servers import Handler, Loopback, free_port


class Upstream(Handler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.reply(self.server.files[self.path].read_bytes() + self.server.tampering)


@pytest.fixture
def upstream(shared, monkeypatch):
    with Loopback(Upstream) as server:
        manifest = json.loads((shared / "MANIFEST.json").read_text())
        server.files = {"/{repo}/{commit}/{path}".format(**row): shared / row["file"] for row in manifest}
        server.asked, server.tampering = [], b""
        monkeypatch.setenv("SNOWLAB_UPSTREAM", server.address)
        yield server


def test_the_released_questions_come_once_and_nine_are_flagged(upstream, store):
    with pytest.raises(SnowlabError, match="snowlab fetch snowball"):
        released_questions("primes")
    for _ in range(2):
        import_source(store, get_source("snowball"))
    assert len(upstream.asked) == 3
    questions = {task: released_questions(task) for task in ("flights", "primes", "senators")}
    assert {task: (len(found), sum(bool(q.flag) for q in found)) for task, found in questions.items()} == {
        "flights": (500, 0),
        "primes": (500, 0),
        "senators": (500, 9),
    }


def test_llmdrift_gives_gpt4s_published_accuracy(upstream, store):
    assert import_source(store, get_source("llmdrift")).added == 4000
    for version, published in ("0314", 840), ("0613", 511):
        correct = store.matching(Filter(model=(f"openaichat/gpt-4-{version}",), outcome=("correct",)))
        assert len(correct) == published


@pytest.mark.parametrize(("name", "trials", "models"), [("halogen", 7500, 5), ("sac3", 10_000, 1)])
def test_the_other_sources(upstream, store, name, trials, models):
    assert import_source(store, get_source(name)).added == trials
    assert len(store.models()) == models
    assert not get_source(name).models or store.models() == sorted(get_source(name).models)
    assert {row["recipe"] for row in store.counts()} == {"released"}


def test_a_changed_file_is_not_kept(upstream, store):
    upstream.tampering = b" "
    with pytest.raises(SnowlabError, match="SHA-256 differs"):
        import_source(store, get_source("snowball"))
    assert not list(get_source("snowball").folder.iterdir())


def test_offline(shared, store, tmp_path, monkeypatch):
    monkeypatch.setenv("SNOWLAB_UPSTREAM", f"http://127.0.0.1:{free_port()}")
    source = get_source("snowball")
    with pytest.raises(SnowlabError, match="--from FOLDER"):
        import_source(store, source)
    with pytest.raises(SnowlabError, match="is missing"):
        import_source(store, source, tmp_path)
    import_source(store, source, shared)
    assert source.held


def test_a_question_file_can_be_imported_under_any_name(shared, store):
    import_file(store, "x", "renamed.txt", (shared / "snowball_questions/primality_testing.json").read_bytes())
    assert len(released_questions("primes")) == 500


def test_a_missing_licence_is_said():
    assert [name for name, source in sources().items() if "No licence is stated" in source.terms] == [
        "halogen",
        "proofwriter-replies",
        "ragtruth",
    ]


def test_a_download_that_cannot_be_kept_names_the_folder(home):
    home.write_text("a file, where the folder should be")
    source = sources()["snowball"]
    with pytest.raises(SnowlabError, match=r"Cannot keep .* in .*downloads.*: Not a directory"):
        source.keep(source.files[0], b"[]")
