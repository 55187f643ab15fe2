import json

from core.support import scorers
from core.support.suggest import suggest_marks

SOURCE = "The Holm ferry sails twice a day. A ticket costs 12 euros. Bicycles travel free, but dogs need a lead."
STATEMENTS = ["A ticket costs 12 euros.", "Captain Berg rescued 40 stranded walruses from the ferry in 1987."]


def test_an_invention_is_suggested_and_a_copy_is_not():
    copied, invented = suggest_marks(STATEMENTS, SOURCE).statements
    assert (SOURCE[slice(*copied.passage)], copied.lacking, copied.suggested) == (STATEMENTS[0], (), False)
    assert ([detail.text for detail in invented.lacking], invented.suggested) == (["Captain Berg", "40", "1987"], True)


def test_without_the_nli_model_it_says_so_and_gives_the_figures_of_the_words():
    used, measured = suggest_marks(STATEMENTS, SOURCE).scorer, json.loads(scorers.FILE.read_bytes())["words"]
    assert (used.name, used.precision, used.recall) == ("words", measured["precision"], measured["recall"])
    assert "without the NLI model" in used.note
    assert f"{measured['precision']:.0%} of suggested marks were right" in used.note


def test_the_end_of_the_longest_source_is_searched():
    source = ("Nothing happened at the harbour. " * 7000)[: 200_000 - len(SOURCE) - 2] + "\n\n" + SOURCE
    (found,) = suggest_marks(["Bicycles travel free."], source).statements
    assert (found.passage[1], found.suggested) == (200_000, False)


def test_a_statement_that_shares_no_word_has_no_passage():
    (found,) = suggest_marks(["Walruses eat clams."], SOURCE).statements
    assert (found.passage, found.suggested) == (None, True)


def test_a_reply_without_statements_has_no_suggestions():
    assert suggest_marks([], SOURCE).statements == ()
