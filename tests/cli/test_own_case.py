import pytest

from tests.support.cases import INVENTED, KEPT, QUESTION, SOURCE, inventor

ASK = f"ask custom --model openai:small --question '{QUESTION}'"


@pytest.fixture
def source(tmp_path, endpoint):
    endpoint.script = inventor
    (path := tmp_path / "library.txt").write_text(SOURCE)
    return path


def test_the_terminal_shows_passages_suggestions_and_what_is_disowned(snowlab, source):
    out = snowlab(f"{ASK} --source {source}")
    for words in f"Source: {KEPT}", "≈ Suggested", "3 million (number)", "(precision)", "Disowned. It said":
        assert words in out
    assert "✗" not in out


def test_samples_are_stored_and_compared(snowlab, source, endpoint, store):
    endpoint.script = lambda prompt, body: KEPT if body["temperature"] else inventor(prompt)
    out = snowlab(f"{ASK} --samples 3")
    assert out.index("the same: 3 of 3") < out.index("the same: 0 of 3")
    assert "3 calls, 45 tokens" in out
    (trial,) = store.find()
    assert ([sample.response for sample in trial.samples], trial.hallucinated) == ([KEPT] * 3, None)


def test_a_run_without_gold_is_probed_and_then_judged_against_its_source(snowlab, source, endpoint):
    source.with_suffix(".csv").write_text(f'question,source\n"{QUESTION}","{SOURCE}"\n')
    snowlab(f"run --dataset {source.with_suffix('.csv')} --model openai:small --name own")
    assert "33 at most" in snowlab.err
    assert len(endpoint.prompts) == 4
    (trial,) = snowlab("judge own --model openai:large --json")
    assert [claim["holds"] for claim in trial["claims"]] == [True, False]
    assert (trial["controlled_snowball"], trial["judged_by"]) == (True, "model")
    assert SOURCE in endpoint.prompts[-1]
    assert endpoint.prompts[-1].endswith(INVENTED)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("ask primes --source {}", "go with the task custom"),
        (ASK + " --source {} --samples 2", "with no --source"),
        (ASK + " --source {}.gone", "library.txt.gone"),
        ("ask custom --source {}", "--question"),
    ],
)
def test_a_mistake_is_named_before_any_call(snowlab, source, endpoint, command, said):
    snowlab(command.format(source), code=1)
    assert (said in snowlab.err, endpoint.prompts) == (True, [])
