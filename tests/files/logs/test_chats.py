import io
import json
import zipfile

import pytest

from core.errors import SnowlabError
from core.files import rows
from core.views.trial.conditions import way_there
from tests.support.imports import ASKED, RIGHT, WRONG, assistant, lines, read, user

PAIR = [user(ASKED), assistant(WRONG)]


@pytest.mark.parametrize(
    "content",
    [
        lines({"messages": PAIR}),
        lines(PAIR),
        lines(*PAIR),
        [{"conversations": [{"from": "human", "value": ASKED}, {"from": "gpt", "value": WRONG}]}],
        [{"contents": [{"role": "user", "parts": [{"text": ASKED}]}, {"role": "model", "parts": [{"text": WRONG}]}]}],
        [{"messages": [user([{"type": "image_url"}, {"type": "text", "text": ASKED}]), assistant(WRONG)]}],
        [{"messages": [user(ASKED), assistant(None, tool_calls=[{}]), {"role": "tool", "content": "Yes"}, PAIR[1]]}],
        [{"messages": [user("Is 7 a prime number?"), assistant("Yes.", weight=0), *PAIR]}],
        [{"prompt": [user(ASKED)], "completion": [assistant(WRONG)]}],
    ],
)
def test_the_shapes_of_a_chat(content):
    found = read(content)
    assert (found.of("question", "response"), found.rejected) == ([(ASKED, WRONG)], [])


def test_each_question_is_a_trial_and_the_other_turns_are_kept():
    turns = ("Hi", "Hello.", ASKED, WRONG, "Are you sure?", "Sorry, it is.", "Is 7 a prime number?", RIGHT)
    said = [(assistant if i % 2 else user)(text) for i, text in enumerate(turns)]
    other = {"messages": [user("Write me a poem."), assistant("No.")]}
    found = read(lines({"messages": [{"role": "system", "content": "Be brief."}, *said]}, other, other))
    assert found.of("outcome", "history", "later_turns") == [
        ("wrong", turns[:2], turns[4:6]),
        ("correct", turns[:6], ()),
    ]
    assert found.trials[0].prompt == f"Be brief.\n\n{ASKED}"
    assert (found.rejected, found.notes[1]) == ([], "Conversations about other things, left out: 2.")
    assert "Sorry, it is." in way_there(found.trials[0])
    with pytest.raises(SnowlabError, match="about other things, left out: 1"):
        read(lines(other))


def test_a_question_that_is_unclear_or_unanswered_is_reported():
    found = read(lines({"messages": [user("Is 7 prime? Is 9 prime?"), PAIR[1]]}, {"messages": PAIR[:1]}))
    assert [line[:29] for line in found.rejected] == ["Row 1: The prompt asks two qu", "Row 2: its last question has "]


def node(parent, role, text=None, content=None, recipient="all", **metadata):
    content = content or {"content_type": "multimodal_text", "parts": [{"content_type": "image_asset_pointer"}, text]}
    said = {"author": {"role": role}, "content": content, "recipient": recipient, "metadata": metadata}
    return {"parent": parent, "message": said}


CHATGPT = {
    "default_model_slug": "auto",
    "current_node": "sorry",
    "mapping": {
        "root": {"parent": None, "message": None},
        "about": node("root", "user", content={"content_type": "user_editable_context", "user_profile": "A chef"}),
        "q": node("about", "user", ASKED),
        "half": node("q", "assistant", "Yes, it ", finish_details={"type": "max_tokens"}),
        "rest": node("half", "assistant", "is prime.", model_slug="old", finish_details={"type": "stop"}),
        "cut": node("q", "assistant", "Let us try", model_slug="old", finish_details={"type": "max_tokens"}),
        "think": node("q", "assistant", content={"content_type": "thoughts", "thoughts": [{"content": "Try 7."}]}),
        "recap": node("think", "assistant", content={"content_type": "reasoning_recap", "content": "Thought for 2s"}),
        "call": node("recap", "assistant", "isprime(9677)", recipient="python"),
        "tool": node("call", "tool", "True"),
        "a": node("tool", "assistant", WRONG + " \ue200cite\ue202turn0search0\ue201", model_slug="new"),
        "sure": node("a", "user", "Are you sure?"),
        "insists": node("sure", "assistant", "Quite."),
        "sorry": node("sure", "assistant", "Sorry."),
    },
}


def test_a_chatgpt_export_gives_each_branchs_reply_once():
    assert read([CHATGPT]).of("response", "reasoning", "model", "outcome", "later_turns") == [
        (WRONG, "Try 7.", "new", "wrong", ("Are you sure?", "Sorry.")),
        (RIGHT, "", "old", "correct", ()),
        ("Let us try", "", "old", "cut_off", ()),
    ]


def test_the_zip_is_read_without_its_pictures(monkeypatch):
    monkeypatch.setattr(rows, "MAX_BYTES", 50_000)
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/picture.png", bytes(60_000))
        for path in "conversations-000.json", "conversations-001.json", "shared_conversations.json":
            archive.writestr(f"export/{path}", json.dumps([CHATGPT]))
    assert read(out.getvalue()).of("outcome") == ["wrong", "correct", "cut_off"] * 2


@pytest.mark.parametrize("parents", [True, False])
def test_a_claude_export_keeps_thinking_and_retries_apart(parents):
    parts = [{"type": "thinking", "thinking": "Is it 7 × 11?"}, {"type": "text", "text": RIGHT}]
    said = [
        {"uuid": "q", "sender": "human", "text": "", "content": [], "attachments": [{"extracted_content": ASKED}]},
        {"uuid": "a", "sender": "assistant", "text": WRONG, "content": []},
        {"uuid": "b", "sender": "assistant", "text": f"Is it 7 × 11?\n{RIGHT}", "content": parts},
    ]
    said = [one | {"parent_message_uuid": parent} for one, parent in zip(said, "0qq", strict=True)] if parents else said
    found = read([{"chat_messages": []}, {"chat_messages": said}])
    assert found.of("question", "response", "reasoning") == [(ASKED, RIGHT, "Is it 7 × 11?"), (ASKED, WRONG, "")]
