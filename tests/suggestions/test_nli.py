import pytest

from core.cli.main import main
from core.errors import SnowlabError
from core.models.embedded import install
from core.support import nli
from core.support.scorers import scorer
from core.support.suggest import suggest_marks
from tests.support import needs

BRIDGE = "The bridge opened in 1932 and carries eight lanes of traffic."
COUNCIL = "The council met on Tuesday to discuss the harbour. " * 18
VOTE = "It voted to close the ferry, though several members said that the island would suffer."


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    cache, copy = tmp_path_factory.mktemp("cache"), str(needs.hub_copy(nli.MODEL))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SNOWLAB_CACHE", str(cache))
        patch.setattr(nli, "MODEL", copy)
        nli.install()
    return cache, copy


@pytest.fixture
def installed(converted, monkeypatch):
    monkeypatch.setenv("SNOWLAB_CACHE", str(converted[0]))
    monkeypatch.setattr(nli, "MODEL", converted[1])


@pytest.mark.parametrize(
    ("passage", "statement", "from_transformers"),
    [
        (BRIDGE, "The bridge opened in 1932.", [-3.74, 4.68, -1.16]),
        (BRIDGE, "The bridge has six lanes.", [4.40, -2.28, -2.13]),
        (BRIDGE, "The bridge was designed by a Scot.", [-2.40, -2.88, 5.93]),
        (COUNCIL + VOTE, "Some councillors opposed closing the ferry.", [-2.36, 0.19, 2.67]),
    ],
    ids=["entailed", "contradicted", "neutral", "far apart"],
)
def test_the_converted_model_keeps_the_logits(installed, passage, statement, from_transformers):
    logits = nli.logits(passage, statement)
    ours = [logits[label] for label in ("contradiction", "entailment", "neutral")]
    assert ours == pytest.approx(from_transformers, abs=0.3)


def test_it_clears_a_paraphrase_and_doubts_a_contradiction(installed):
    source = "The doctor purchased an automobile. The shop is shut on holidays."
    statements = ["The doctor bought a car.", "The shop is open on holidays."]
    alone, helped = suggest_marks(statements, source, use_nli=False), suggest_marks(statements, source)
    assert (alone.scorer, helped.scorer) == (scorer("words"), scorer("words+nli"))
    assert helped.statements[0].chance < alone.statements[0].chance
    assert helped.statements[1].chance > alone.statements[1].chance


@pytest.mark.parametrize(
    ("passage", "statement"),
    [("", "Hello."), (BRIDGE, "far " * 600), ("\ud800 [SEP]", "\0")],
    ids=["empty", "long", "odd"],
)
def test_any_text_is_scored(installed, passage, statement):
    assert all(abs(logit) < 10 for logit in nli.logits(passage, statement).values())


def test_it_is_not_offered_as_a_model_to_ask(installed):
    assert (nli.is_installed(), install.installed()) == (True, [])


def test_the_download_waits_for_consent(capsys):
    assert main(["install", "nli"]) == 1
    assert "a download of 0.6 GB" in capsys.readouterr().err
    assert not nli.is_installed()


def test_a_damaged_model_names_the_mend():
    install.folder_of(nli.MODEL).mkdir(parents=True)
    with pytest.raises(SnowlabError, match="run `snowlab install nli`"):
        suggest_marks(["Walruses eat clams."], BRIDGE)
