import pytest

from core.errors import SnowlabError
from core.hosting import identity, passcodes
from core.hosting.passcodes import Passes
from core.settings import Settings
from core.store.store import Store

HOME = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.mark.parametrize(
    ("listening", "changes", "local"),
    [
        ("127.0.0.1", {}, True),
        ("localhost", {"Host": "127.0.0.1:1", "Origin": "http://127.0.0.1:1"}, True),
        ("::1", {"Host": "[::1]:8501", "Origin": "http://[::1]:8501"}, True),
        ("0.0.0.0", {}, False),
        (None, {}, False),
        ("127.0.0.1", {"Host": "lab.example"}, False),
        ("127.0.0.1", {"Host": "localhost.lab.example"}, False),
        ("127.0.0.1", {"Host": "lab.example@localhost"}, False),
        ("127.0.0.1", {"Host": "[::1"}, False),
        ("127.0.0.1", {"Host": None}, False),
        ("127.0.0.1", {"Origin": "https://lab.example"}, False),
        ("127.0.0.1", {"Origin": "null"}, False),
        ("127.0.0.1", {"Origin": None}, False),
        *(
            ("127.0.0.1", {name: "127.0.0.1"}, False)
            for name in ("Forwarded", "X-Forwarded-For", "x_forwarded_host", "X-Real-Ip", "Via", "Cf-Connecting-Ip")
        ),
    ],
)
def test_who_needs_no_passcode(listening, changes, local):
    headers = [(name, value) for name, value in (HOME | changes).items() if value]
    assert identity.is_local(listening, headers, hosted=False) == local
    assert not identity.is_local(listening, headers, hosted=True)


@pytest.fixture
def passes(monkeypatch):
    def opened(owner="the owner’s", students="the class"):
        monkeypatch.setenv("SNOWLAB_PASSCODE", owner)
        monkeypatch.setenv("SNOWLAB_CLASS_PASSCODE", students)
        return Passes(Settings(), Store().tallies)

    return opened


def test_a_pass_outlives_a_restart_and_ends_with_its_passcode(passes):
    before, student = identity.new_token(), identity.new_token()
    owner = passes().sign_in(before, " the owner’s ")
    assert passes().sign_in(student, "the class") == student
    assert [passes().role_of(token) for token in (before, owner, student)] == [None, "owner", "class"]
    assert [passes(owner="another").role_of(token) for token in (owner, student)] == [None, "class"]
    passes().sign_out(student)
    assert passes().role_of(student) is None
    assert passes().role_of(passes().sign_in(student, "the class")) == "class"


def test_an_unset_passcode_is_not_the_empty_one(passes):
    with pytest.raises(SnowlabError, match="not the passcode"):
        passes("", "").sign_in(identity.new_token(), "")


def test_guesses_are_limited_for_a_browser_and_for_the_site(passes):
    site = passes()
    for _ in range(passcodes.GUESSES_A_SITE + 1):  # a whole class signs in, and that is no guessing
        site.sign_in(identity.new_token(), "the class")
    for _ in range(passcodes.GUESSES_A_SITE // passcodes.GUESSES_A_BROWSER):
        token = identity.new_token()
        for _ in range(passcodes.GUESSES_A_BROWSER):
            with pytest.raises(SnowlabError, match="not the passcode"):
                site.sign_in(token, "wrong")
        with pytest.raises(SnowlabError, match="too many"):
            site.sign_in(token, "the class")
    with pytest.raises(SnowlabError, match="too many"):
        passes().sign_in(identity.new_token(), "the class")


def test_the_class_cannot_be_given_the_owners_passcode(passes):
    with pytest.raises(SnowlabError, match="SNOWLAB_CLASS_PASSCODE: it must differ"):
        passes("same", "same ")


@pytest.mark.parametrize("written", ["openai:a, local:b/c,", '["openai:a", "local:b/c"]'])
def test_lists_in_the_settings(written, monkeypatch):
    monkeypatch.setenv("SNOWLAB_VISITOR_MODELS", written)
    assert Settings().visitor_models == ("openai:a", "local:b/c")


def test_signing_out_ends_every_pass_of_that_browser_and_no_other(passes):
    site, browser = passes(), identity.new_token()
    tabs = [site.sign_in(browser, guess) for guess in ("the class", "the owner’s", "the owner’s")]
    elsewhere = site.sign_in(identity.new_token(), "the owner’s")
    assert [site.role_of(token) for token in tabs] == ["class", "owner", "owner"]
    assert {identity.visitor_id(token) for token in tabs} == {identity.visitor_id(browser)}
    site.sign_out(tabs[-1])
    assert [site.role_of(token) for token in (*tabs, elsewhere)] == [None, None, None, "owner"]
