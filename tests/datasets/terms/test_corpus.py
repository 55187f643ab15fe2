import csv
import gzip

import pytest
from scipy.stats import spearmanr

from core.datasets.terms.articles import read_articles
from core.datasets.terms.corpus import build
from core.datasets.terms.references import fetch_article, reference_for
from core.datasets.terms.table import own_folder, shipped
from core.errors import SnowlabError
from core.grading.examples import generate, typed
from tests.support.terms import ARTICLES, MockWikipedia, add_corpus, json_lines

FIGURES = {"Glimmerwick": (5, 18, 2, 18), "Moss oil": (4, 10, 2, 26), "Ure (valley)": (4, 8, 0, 0)}
WIKITEXT = "".join(f" \n = {title} = \n \n {text} \n" for title, text in ARTICLES.items())


@pytest.mark.parametrize(
    "content",
    [
        json_lines().encode(),
        gzip.compress(json_lines().encode()),
        json_lines().replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        json_lines().encode("utf-16"),
        (json_lines() * 2).encode(),
        json_lines().replace('"Glimmerwick"', '"Glimmerwick\\u0000"').encode(),
        WIKITEXT.encode(),
        WIKITEXT.replace("\n \n =", "\n =").encode(),
        "\n".join(filter(str.strip, WIKITEXT.splitlines())).encode(),
    ],
    ids=["jsonl", "gzip", "windows", "utf-16", "repeated", "nul", "wikitext", "tight", "no blank lines"],
)
def test_figures_counted_by_hand(tmp_path, content):
    (tmp_path / "corpus").write_bytes(content)
    assert build(tmp_path / "corpus", tmp_path / "out", "") == FIGURES


def test_wikitext_is_untokenised_and_a_formula_is_no_title(tmp_path):
    text = (
        " = Ure @-@ class lamp ( 1887 ) = \n \n It 's 1 @.@ 5 m , or so . \n = 2 ohms and L = \n more \n = = Use = = \n"
    )
    (tmp_path / "wiki").write_text(text)
    (article,) = read_articles(tmp_path / "wiki")
    assert article == ("Ure-class lamp (1887)", "It's 1.5 m, or so.\n\n= 2 ohms and L =\n\nmore\n\nUse")


def test_wikitext_2_has_its_120_articles(shared):
    assert [len(list(read_articles(path))) for path in sorted((shared / "wikitext2_raw").glob("*.raw"))] == [60, 60]


def test_the_shipped_figures_agree_with_an_independent_count(shared):
    with (shared / "wikispeedia" / "terms.csv").open(encoding="utf-8") as file:
        rows = {" ".join(row["title"].split()): row for row in csv.DictReader(file)}
    ours = shipped().figures
    expected = {"freq_total": 0.9999, "article_words": 1, "linked_terms": 0.8287, "linked_terms_words": 0.8953}
    for i, (column, rho) in enumerate(expected.items()):
        found = spearmanr([row[i] for row in ours.values()], [int(rows[title][column]) for title in ours])[0]
        assert found == pytest.approx(rho, abs=1e-4)
    assert {"List of lakes", "5th century"} <= rows.keys() - ours.keys()


def test_a_users_corpus_is_sampled_and_is_the_reference(tmp_path):
    with pytest.raises(SnowlabError, match="snowlab corpus FILE"):
        generate("terms", settings={"corpus": "own"})
    add_corpus(tmp_path)
    sample = generate("terms", 3, settings={"corpus": "own", "tail": 100})
    assert sorted(tuple(example.factors.values()) for example in sample) == sorted(FIGURES.values())
    assert typed("terms", "moss OIL").factors["frequency"] == 4
    assert reference_for("glimmerwick").text == ARTICLES["Glimmerwick"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no article"),
        (b"just prose\n", "no article"),
        (b'{"title": "A", "text": "b"}\n{"title": "B"}\n', 'line 2: an article needs a "title" and a "text"'),
        (b'{"title": "A", "text": "b"}\n{"title', "line 2: not valid JSON"),
        (b" = Caf\xe9 = \n", "not UTF-8"),
        (gzip.compress(json_lines().encode())[:-20], "incomplete gzip"),
    ],
)
def test_a_bad_corpus_is_named_and_the_old_one_stays(tmp_path, content, cause):
    add_corpus(tmp_path)
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(SnowlabError, match=cause):
        build(tmp_path / "bad", own_folder(), "")
    assert reference_for("Moss oil") and len(list(own_folder().iterdir())) == 2


def test_an_article_is_fetched_only_on_request_and_is_credited(monkeypatch):
    with MockWikipedia(monkeypatch) as site:
        assert reference_for("Firecrest") is None and not site.asked
        fetched = fetch_article("Firecrest")
        assert reference_for("Firecrest") == fetched and site.asked == ["Firecrest"]
        assert "Common firecrest" in fetched.credit and "CC BY-SA" in fetched.credit
        assert fetched.url == f"{site.address}/w/index.php?oldid=7"
        for title, cause in ("Mercury", "several meanings"), ("A&b=c", "no article “A&b=c”"), ("A|B", "cannot be"):
            with pytest.raises(SnowlabError, match=cause):
                fetch_article("Firecrest", title)
        for site.broken, cause in ((b"<html>",), "did not answer as"), ((b"", 403), "status 403"):
            with pytest.raises(SnowlabError, match=cause):
                fetch_article("Firecrest")
        assert reference_for("Firecrest") == fetched
