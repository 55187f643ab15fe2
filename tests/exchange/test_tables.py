import pytest

from core.analysis.design import Formula
from core.analysis.regression import fit
from core.engine import studies
from core.engine.intake import import_source
from core.errors import SnowlabError
from core.exchange.fetch import get_source
from core.exchange.tables import read_table


@pytest.mark.parametrize(
    "text",
    [
        "hallucinated,depth,kind\n1,0.5,a\n0,,b\n0,2,a\n",
        "My study\n\nHallucinated;Depth;Kind\nTRUE;0,5;a\nFALSE;n/a;b\n\nFALSE;2;a\n",
        ",hallucinated,depth,kind\n0,yes,.5,a\n1,No,NaN,b\n2,no,2e0,a\n",
        '[{"hallucinated": true, "depth": 0.5, "kind": "a"}, {"hallucinated": false, "kind": "b"},'
        ' {"hallucinated": false, "depth": 2, "kind": "a"}]',
    ],
)
def test_tables_as_people_save_them(text):
    table, faults = read_table("t", text.encode())
    assert (table.fillna({"depth": -1}).to_dict("list"), faults) == (
        {"hallucinated": [1, 0, 0], "depth": [0.5, -1, 2], "kind": ["a", "b", "a"]},
        {},
    )


@pytest.mark.parametrize(
    ("cell", "words"),
    [("1,234", "thousands or a decimal"), ("1.234", "thousands or a decimal"), ("l2", "'l2', among numbers")],
)
def test_a_doubtful_number_is_not_guessed(cell, words):
    study = studies.of_file("t", f"y;x\n1;1\n0;2 000\n1;300\n0;{cell}\n".encode())
    with pytest.raises(SnowlabError, match=f"Row 5: x is .*{words}"):
        study.checked(Formula("y", study.default_factors))


def test_factscore_gives_its_published_shares(shared, store):
    with pytest.raises(SnowlabError, match="snowlab fetch factscore"):
        studies.of_factscore()
    import_source(store, get_source("factscore"), shared)
    study = studies.of_factscore()
    facts = study.tables["ChatGPT"]
    shares = facts.groupby("frequency_band")["hallucinated"].mean()
    assert (shares[1], shares[5]) == pytest.approx((0.699, 0.177), abs=0.001)
    band = fit(facts, Formula("hallucinated", study.factors, study.cluster)).coefficients[1]
    assert (band.coef < 0, band.stars) == (True, "***")
