import pytest

from core.files.columns import Ambiguous
from tests.support.imports import ASKED, RIGHT, WRONG, assistant, lines, read, user


@pytest.mark.parametrize(
    "row",
    [
        {"answer": WRONG},
        {"answer": WRONG, "ref_answer": "Yes", "answer_token": 9},
        {"answer": WRONG, "notes": "No idea why it says this."},
        {"answer": "Yes", "prediction": WRONG},
        {"answer": RIGHT, "generated_text": WRONG},
        {"Answer": "Yes", "GPT-4 answer": WRONG},
        {"answer": "Yes", "responses": [WRONG]},
        {"output": RIGHT, "model_response": WRONG},
        {"expectedOutput": "Yes", "actualOutput": WRONG},
        {"label": "Yes", "predict": WRONG},
        {"response": WRONG, "prediction": "No", "response_time": 1.5},
        {"response": {"choices": [{"message": assistant(WRONG)}]}},
        {"completion": [assistant(WRONG)]},
    ],
    ids=str,
)
def test_the_reply_is_told_from_its_key(row):
    assert read(lines({"question": ASKED, **row})).of("response", "outcome") == [(WRONG, "wrong")]


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ({"answer": "Yes", "llama": WRONG}, "any of 'answer', 'llama'"),
        ({"answer": "Yes", "llama": "No"}, "any of 'answer', 'llama'"),
        ({"response_a": RIGHT, "response_b": WRONG}, "any of 'response_a', 'response_b'"),
        ({"output": RIGHT, "prediction": WRONG}, "any of 'output', 'prediction'"),
        ({"response": RIGHT, "model_response": WRONG}, "any of 'response', 'model_response'"),
        ({"gold_answer": "Yes"}, "It has 'question', 'gold_answer'"),
    ],
)
def test_doubt_about_the_reply_is_put_to_the_user(row, named):
    with pytest.raises(Ambiguous, match=named):
        read(lines({"question": ASKED, **row}))
    column = [*row][-1]
    assert read(lines({"question": ASKED, **row}), reply_column=column).of("response") == [row[column]]


def test_a_row_without_its_reply_does_not_have_its_key_graded():
    key = {"question": ASKED, "answer": "Yes"}
    found = read(lines(key, key | {"prediction": WRONG}))
    assert (found.of("response"), found.rejected) == ([WRONG], ["Row 1: it has no reply."])
    assert found.notes == ["Questions are from 'question', and replies from 'prediction'. Not graded: 'answer'."]
    late = read(lines(*[key] * 200, key | {"prediction": WRONG}))
    assert late.rejected[0].startswith("Row 201: it has 'prediction' beside 'answer'")
    assert "not an answer key" in late.notes[0]


def test_columns_of_any_name_can_be_chosen():
    table = f'My study\nNr;Frage;Antwort\n1;{ASKED};"{WRONG}"\n'.encode()
    with pytest.raises(Ambiguous) as raised:
        read(table)
    assert raised.value.columns == ["nr", "frage", "antwort"]
    with pytest.raises(Ambiguous, match="no column 'antwrt'"):
        read(table, question_column="Frage", reply_column="Antwrt")
    assert read(table, question_column="Frage", reply_column="Antwort").of("question", "response") == [(ASKED, WRONG)]


def test_alpaca_joins_its_instruction_and_input():
    rows = [{"instruction": a, "input": b, "output": WRONG} for a, b in [(ASKED, ""), ("Think step by step.", ASKED)]]
    assert read(rows).of("question", "style") == [(ASKED, "direct"), (f"Think step by step.\n{ASKED}", "step_by_step")]


def test_beside_a_prediction_the_assistants_message_is_the_key():
    found = read(lines({"messages": [user(ASKED), assistant(RIGHT)], "prediction": WRONG}))
    assert found.of("response", "prefill") == [(WRONG, "")]


@pytest.mark.parametrize(
    "ending",
    [
        {"finish_reason": "length"},
        {"finishReason": "MAX_TOKENS"},
        {"stop_reason": "max_tokens"},
        {"stop_reason": "model_context_window_exceeded"},
        {"done_reason": "length"},
        {"finish_reason": "FinishReason.MAX_TOKENS"},
        {"completion_tokens": 8, "max_new_tokens": 8},
        {"truncated": True},
    ],
    ids=str,
)
def test_a_token_limit_under_any_name(ending):
    assert read(lines({"question": ASKED, "response": "Let us try 7, then", **ending})).of("outcome") == ["cut_off"]


def test_a_reply_that_was_interrupted_or_filtered_is_not_graded():
    endings = "end_turn", "interrupted", "odd", "refusal", "content_filter"
    found = read(lines(*({"question": ASKED, "response": WRONG, "finish_reason": word} for word in endings)))
    assert found.of("outcome") == ["wrong", "cut_off", "cut_off", "abstained"]
    assert "a filter stopped it" in found.rejected[0]
