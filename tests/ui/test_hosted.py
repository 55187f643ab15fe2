import threading
from types import SimpleNamespace

import pytest

from core import grade
from core.engine.job import Job, Limits
from core.engine.plan import make_plan
from core.errors import SnowlabError
from core.grading.grade import labelled
from core.hosting import identity, visitor_models
from core.hosting.model_queue import Line
from core.hosting.visitor_store import VisitorStore
from core.models.base import Capabilities
from core.models.registry import open_model
from core.records import Comment, Exchange, Label, Run
from core.settings import Settings
from core.store.filters import Filter
from core.ui import shell, showcase, state
from core.ui.model_choice import models
from core.ui.risks import shared
from core.ui.site import access, server
from tests.support.needs import ROOT
from tests.support.servers import until

pytestmark = pytest.mark.usefixtures("hosted")
PAGES = [path.stem for path in sorted((ROOT / "pages").glob("*.py"))]
OWN = Filter(run=(None,))


def everything(shown):
    """All that the page sends, in any element."""
    nodes = [node for node in shown.app if getattr(node, "proto", None) is not None]
    return "\n".join([*(str(node.proto) for node in nodes), *(table.value.to_csv() for table in shown.app.dataframe)])


def sign_in(shown, passcode):
    shown.app.text_input[0].set_value(passcode)
    return shown.click("Sign in")


def open_tab(shown, name):
    shown.app.session_state["panels.True"] = name
    return shown.run()


@pytest.fixture
def owners(store, endpoint, monkeypatch):
    """A site with a model on offer, and with things of the owner's that say PRIVATE."""
    listed = {"SNOWLAB_VISITOR_MODELS": "openai:small", "SNOWLAB_VISITOR_PROVIDERS": "openai"}
    for name, value in {**listed, "OPENAI_API_KEY": "PRIVATE-key", "SNOWLAB_PASSCODE": "PRIVATE-code"}.items():
        monkeypatch.setenv(name, value)
    store.open_run(Run(name="PRIVATE-run", origin="imported"))
    reply = grade("Is 1147 a prime number?", "No, PRIVATE.").model_copy(update={"model": "PRIVATE-model"})
    store.add([reply, in_run := reply.model_copy(update={"id": "1" * 24, "run": "PRIVATE-run"})])
    return in_run


@pytest.mark.parametrize("name", PAGES)
def test_no_page_shows_a_visitor_what_is_the_owners(page, owners, endpoint, name):
    shown = page(name)
    sent = everything(shown)
    assert "PRIVATE" not in sent
    assert endpoint.url not in sent
    assert 'role=\\"alert\\"' not in sent
    assert not {"Address", "Into the run"} & {field.label for field in shown.app.text_input}
    acts = ("Fetch", "Start", "Resume", "Regrade", "Delete this run", "Download it", "Import")
    assert not set(acts) & {button.label for button in shown.app.button}


@pytest.mark.parametrize("name", ["failures", "results", "risks", "labelling"])
def test_a_link_cannot_name_its_way_into_an_unlisted_run(page, owners, store, name):
    assert "PRIVATE-model" not in everything(page(name, run="PRIVATE-run", view="rates" * (name == "results")))
    store.list_run("PRIVATE-run", True)
    assert "PRIVATE-run" in everything(page(name, run="PRIVATE-run", task="primes"))


@pytest.mark.parametrize("name", PAGES)
def test_every_page_is_behind_the_class_passcode(page, monkeypatch, name):
    monkeypatch.setenv("SNOWLAB_CLASS_PASSCODE", "snow")
    shown = page(name)
    assert ([button.label for button in shown.app.button], "Recorded" in shown.text) == (["Sign in"], False)
    assert "shell.guard()" in (ROOT / "pages" / f"{name}.py").read_text()
    assert name in (*shell.titles(), "wrong_answers")  # which only leads on to Failures


def test_the_class_passcode_opens_the_link_that_was_followed(page, owners, monkeypatch):
    monkeypatch.setenv("SNOWLAB_CLASS_PASSCODE", "snow")
    shown = page("primes", trial=owners.id)
    assert "not the passcode" in sign_in(shown, "rain").text and "1147" not in shown.text
    assert "Is 1147 a prime" in sign_in(shown, "snow").text
    assert "Address" not in [field.label for field in shown.app.text_input]


def test_the_owner_signs_in_lists_a_run_and_signs_out(page, owners):
    shown = sign_in(page("access"), "PRIVATE-code")
    assert "You are the owner" in shown.text
    shown.app.switch_page("pages/runs.py")
    shown.run().widget("toggle", "Visitors see it").set_value(True)
    shown.run().app.switch_page("pages/access.py")
    assert "PRIVATE-run" in page("runs").text
    assert "You are a visitor" in shown.run().click("Sign out").text


@pytest.fixture
def one_browser(monkeypatch):
    token = identity.new_token()
    monkeypatch.setattr(access, "request_token", lambda: token)
    return token


def owners_tab(page, name):
    shown = sign_in(page("access"), "PRIVATE-code")
    shown.app.switch_page(f"pages/{name}.py")
    return shown.run()


def test_a_button_drawn_for_the_owner_does_nothing_after_a_sign_out_in_another_tab(page, owners, store, one_browser):
    runs = owners_tab(page, "runs")
    held = runs.app.session_state["store"]  # as a download holds it
    assert held.run("PRIVATE-run")
    owners_tab(page, "access").click("Sign out")
    runs.widget("toggle", "Visitors see it").set_value(True)
    assert "Only the owner can start a run" in runs.run().text
    assert ([toast.value for toast in runs.app.toast], store.run("PRIVATE-run").listed) == ([access.ENDED], False)
    with pytest.raises(SnowlabError, match="no longer signed in"):
        list(held.find())


def test_a_run_that_was_begun_goes_on_after_a_sign_out(page, owners, store, endpoint, one_browser):
    shown, signed_out = owners_tab(page, "access"), threading.Event()
    model = open_model("openai:small")
    waiting = SimpleNamespace(name=model.name, capabilities=model.capabilities)
    waiting.stream = lambda *asked: signed_out.wait() and model.stream(*asked)
    job = Job("begun", make_plan(tasks={"primes": 3}, models=[model.name]), Limits(), shown.app.session_state["store"])
    job.launch({model.name: waiting})
    shown.click("Sign out")
    signed_out.set()
    assert job.wait(60) is True
    assert job.error is None
    assert store.run_sizes()["begun"] == 3


def test_a_visitors_trials_outlast_signing_in_and_out(page, owners, store, one_browser):
    own = grade("Is 91 a prime number?", "Yes.").model_copy(update={"owner": identity.visitor_id(one_browser)})
    store.add([own])
    shown = owners_tab(page, "access").click("Sign out")
    assert list(shown.app.session_state["store"].find(OWN)) == [own]


def test_a_download_ends_with_the_class_pass(page, monkeypatch, one_browser):
    monkeypatch.setenv("SNOWLAB_CLASS_PASSCODE", "snow")
    held = sign_in(page("data"), "snow").app.session_state["store"]
    page("access").click("Sign out")
    with pytest.raises(SnowlabError, match="no longer signed in"):
        list(held.find())


def test_a_passcode_is_made_up_and_printed_once(page, capsys):
    page("access"), page("access")
    (line,) = (line for line in capsys.readouterr().err.splitlines() if "owner's passcode" in line)
    assert "You are the owner" in sign_in(page("access"), line.rpartition(" ")[2]).text


def test_a_visitors_trial_is_theirs_after_a_reload_and_others_need_its_link(page, owners, store, endpoint, monkeypatch):
    token = identity.new_token()
    monkeypatch.setattr(access, "request_token", lambda: token)
    monkeypatch.setenv("SNOWLAB_VISITOR_CALLS", "3")
    shown = page("primes").click("Ask").finish("primes")
    trial = list(store.find(OWN))[-1]
    assert trial.owner[:8] == "visitor-"
    assert trial.snowballed is True
    assert "Calls left today: 0" in shown.text

    reloaded = page("primes")
    assert reloaded.app.dataframe[0].value["Model"].tolist() == ["openai:small"]
    assert "budget of 3 calls for today is spent" in reloaded.click("Ask").text + reloaded.finish("primes").text
    assert "Asked again, it says" in reloaded.click("Next recording").text

    monkeypatch.setattr(access, "request_token", lambda: None)
    assert "No trial fits" in page("failures", run="").text
    assert trial.response in page("primes", trial=trial.id).text
    assert len(endpoint.requests) == 3


def test_their_own_key_is_used_and_never_stored(page, owners, endpoint, home):
    shown = page("primes")
    shown.app.selectbox(key="provider").set_value("openai")
    assert "Enter your key first" in shown.run().click("List its models").text
    shown.app.text_input(key="key.openai").set_value("their-key")
    shown.click("List its models").app.selectbox(key="model.openai").set_value("large")
    assert "Live" in shown.click("Ask").finish("primes").text
    assert {headers["Authorization"] for headers in endpoint.headers} == {"Bearer their-key"}
    assert not any(b"their-key" in file.read_bytes() for file in home.glob("*.db*"))


def test_a_collaborator_stars_leaves_a_note_and_corrects_a_copy(page, owners, store):
    shown = open_tab(page("primes", trial=owners.id).click("☆ *Star*"), "Notes")
    assert "no lasting database" in shown.text
    shown.widget("text_area", "Leave a note for others").set_value("<b>*Look*</b>")
    shown.app.session_state["panels.True"] = "Notes"
    assert "<b>*Look*</b>" in shown.click("Add the note").text
    open_tab(shown, "Correct what we read").app.radio[0].set_value("Yes")
    shown.app.session_state["panels.True"] = "Correct what we read"
    assert "corrected by a person" in shown.click("Save the correction").text
    held = store.get(owners.id)
    assert held.starred is True
    assert len(held.comments) == 1
    assert held.correction is None
    assert shown.app.session_state["stage.primes"].trial.id != owners.id


def test_a_starred_shared_trial_is_among_the_starred_after_a_reload(page, owners, one_browser):
    assert "PRIVATE" not in everything(page("failures", starred="yes"))
    page("primes", trial=owners.id).click("☆ *Star*")
    assert "No, PRIVATE." in everything(page("failures", starred="yes"))


def test_a_visitors_label_on_a_recording_stays_out_of_the_shared_caches(store, monkeypatch):
    ann, bob = (VisitorStore(store.database, name) for name in ("ann", "bob"))
    right = Filter(task=("primes",), hallucinated=(False,))
    first = next(store.find(right))
    ann.change(first.id, lambda held: labelled(held, Label(by="Ann", kind="person", clean=False)))
    studies = []
    for viewer, among in (ann, False), (bob, True), (ann, False):
        for module in showcase, shared, state:
            monkeypatch.setattr(module, "store", lambda viewer=viewer: viewer)
        monkeypatch.setattr(server, "settings", Settings)
        assert (first.id in {trial.id for trial in showcase.recorded(right)}) == among
        studies.append(shared.study_of("primes", [first.run]))
    assert studies[0] is studies[2] is not studies[1]


def test_a_secrets_file_sets_the_rules_or_shuts_the_site(page, tmp_path, monkeypatch):
    import streamlit as st
    from streamlit import config

    monkeypatch.setenv("SNOWLAB_HOSTED", "")
    monkeypatch.setenv("SNOWLAB_VISITOR_MODELS", "")
    file, before = tmp_path / "secrets.toml", config.get_option("secrets.files")
    config.set_option("secrets.files", [str(file)])
    try:
        for content, words in (
            ("SNOWLAB_HOSTED = yes", ["stays shut"]),
            ('SNOWLAB_HOSTED = true\nSNOWLAB_VISITOR_MODELS = ["lab:a", "lab:b"]', ["are a visitor", "lab:a, lab:b"]),
        ):
            file.write_text(content)
            st.secrets._reset()
            text = page("access").text
            assert all(phrase in text for phrase in words)
    finally:
        config.set_option("secrets.files", before)
        st.secrets._reset()


def test_the_owner_removes_a_visitors_note_and_label(page, store, monkeypatch):
    monkeypatch.delenv("SNOWLAB_HOSTED")
    trial = grade("Is 9677 a prime number?", "Yes.")
    spoilt = labelled(trial, Label(by="X", kind="person", clean=False, owner="visitor-1"))
    store.add([spoilt.model_copy(update={"comments": (Comment(by="X", text="Spam", owner="visitor-1"),)})])
    page("primes", trial=trial.id).click("Remove").click("Remove visitors' labels (1)")
    assert (spoilt.hallucinated, store.get(trial.id)) == (True, trial)


def test_a_visitor_in_the_queue_is_told_their_place(page, monkeypatch):
    monkeypatch.setenv("SNOWLAB_VISITOR_MODELS", "local:tiny")
    monkeypatch.setattr(visitor_models.install, "is_installed", lambda _: True)
    scripted = SimpleNamespace(
        name="local:tiny", capabilities=Capabilities(concurrency=1, max_tokens=9, stops_early=False)
    )
    scripted.stream = lambda request, _: Exchange(prompt=request.prompt, response="Yes.", finish="stop")
    monkeypatch.setattr(visitor_models, "open_model", lambda _: scripted)
    line, never = Line(5, at_once=1, gap=0), threading.Event()
    monkeypatch.setattr(server, "line", lambda: line)
    with line.turn("another visitor", never):
        shown = page("primes").click("Ask")
        until(lambda: len(line._tickets) == 2)
        assert "You are next for the model" in shown.run().text
        assert "reading the question" not in shown.text
    assert "You are next" not in shown.finish("primes").text
    assert shown.app.session_state["stage.primes"].trial.response == "Yes."


@pytest.mark.parametrize(
    ("listed", "warmed"), [("local:tiny, local:absent, openai:small", ["local:tiny"]), ("openai:small", []), ("", [])]
)
def test_any_page_warms_the_installed_models_that_visitors_may_ask(page, monkeypatch, listed, warmed):
    monkeypatch.setenv("SNOWLAB_WARM", "true")
    monkeypatch.setenv("SNOWLAB_VISITOR_MODELS", listed)
    monkeypatch.setattr(models.install, "is_installed", lambda source: source != "absent")
    monkeypatch.setattr(models, "_warm_once", (seen := []).append)
    page("home")
    assert seen == warmed
