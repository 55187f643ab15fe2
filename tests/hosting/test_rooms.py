import csv
import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from core import grade
from core.errors import SnowlabError
from core.hosting import rooms as opening
from core.hosting.phones import routes
from core.store import rooms as stored
from core.store.rooms import Poll, Refused, Rooms
from core.store.schema import votes as vote_rows
from core.store.store import Store
from core.views import votes

POLL = Poll(source="trial abc123", title="Primes", ask="Right?", options=("Yes", "=No"), right=(1,), answer="It erred.")
OTHER = POLL.model_copy(update={"ask": "Sure?"})


@pytest.fixture
def rooms(store):
    return Rooms(store.database)


@pytest.fixture
def code(rooms):
    rooms.show(code := rooms.open("owner"), "owner", POLL)
    return code


def test_a_browser_has_one_vote_until_the_reveal_and_all_outlives_a_restart(either_database, rooms, code):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: rooms.vote(f"browser {n % 10}", code, 1, 0), range(40)))
    rooms.vote("browser 3", code, 1, 1)
    again = Rooms((restarted := Store()).database)
    assert (again.open("owner"), again.showing(code).votes, again.choice_of("browser 3", code, 1)) == (code, (9, 1), 1)
    restarted.close()
    rooms.show(code, "owner", POLL, reveal=True)
    rooms.show(code, "owner", POLL)
    with pytest.raises(Refused, match="voting has ended"):
        rooms.vote("browser 4", code, 1, 1)
    assert rooms.showing(code).votes == (9, 1)


def test_only_its_owner_drives_reads_or_closes_a_room(rooms, code):
    for act in lambda *who: rooms.show(*who, POLL, reveal=True), rooms.close, rooms.counts:
        with pytest.raises(Refused, match="Only the person who opened"):
            act(code, "visitor-1")
    assert not rooms.showing(code).revealed


def test_a_vote_that_cannot_count_says_why(rooms, code, monkeypatch):
    def refused(why, *vote):
        with pytest.raises(Refused, match=why):
            rooms.vote("late", *vote)

    rooms.vote("early", code, 1, 0)
    refused("no such room", "zzzzzz", 1, 0)
    refused("not one of the options", code, 1, 2)
    monkeypatch.setattr(stored, "MOST_VOTERS", 1)
    refused("1 voters, which is the limit", code, 1, 0)
    rooms.vote("early", code, 1, 1)
    rooms.show(code, "owner", OTHER)
    refused("moved on", code, 1, 0)
    monkeypatch.setattr(stored, "MOST_VOTES", 1)
    refused("1 votes, which is the limit", code, 2, 0)
    monkeypatch.setattr(stored, "MOST_POLLS", 2)
    with pytest.raises(Refused, match="2 questions"):
        rooms.show(code, "owner", POLL.model_copy(update={"ask": "Third?"}))
    rooms.close(code, "owner")
    refused("closed", code, 2, 0)


def test_passing_a_reveal_does_not_spend_a_question_that_was_not_asked(rooms, code):
    rooms.show(code, "owner", OTHER, reveal=True)
    assert rooms.showing(code) is None
    rooms.show(code, "owner", OTHER)
    assert not rooms.showing(code).revealed


def test_votes_name_no_browser_and_export_as_counts(store, rooms, code):
    rooms.vote("secret", code, 1, 1)
    rooms.show(code, "owner", POLL, reveal=True)
    rooms.show(code, "owner", OTHER)
    rooms.vote("secret", code, 2, 0)
    with store.database.reading() as connection:
        assert len({*connection.scalars(select(vote_rows.c.voter))} - {"secret"}) == 2
    rows = list(csv.reader(io.StringIO(votes.as_csv(rooms.counts(code, "owner")))))
    assert rows[2] == ["1", "trial abc123", "Primes", "Right?", "'=No", "1", "True", "It erred."]
    assert rows[3] == ["2", "trial abc123", "Primes", "Sure?", "Yes", "1", "", ""]


def test_phones_get_nothing_of_the_answer_before_the_reveal(store, rooms, code):
    def on_show():
        routes._on_show.cache_clear()
        return routes._on_show(str(store.database.engine.url), code)

    assert on_show() == {"number": 1, "title": "Primes", "ask": "Right?", "options": ("Yes", "=No")}
    rooms.show(code, "owner", POLL, reveal=True)
    assert (on_show()["right"], "abc123" in str(on_show())) == ((1,), False)


def test_a_visitor_opens_few_rooms_and_they_are_not_kept_for_ever(either_database, store, rooms, code, monkeypatch):
    for _ in range(opening.ROOMS_A_DAY):
        theirs = opening.open_room(store.database, "visitor-1")
        assert opening.open_room(store.database, "visitor-1") == theirs
        rooms.close(theirs, "visitor-1")
    with pytest.raises(SnowlabError, match="You have opened 5 rooms"):
        opening.open_room(store.database, "visitor-1")
    later = time.time() + (opening.DAYS_KEPT + 1) * opening.DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert opening.open_room(store.database, "owner") != code
    assert (len(rooms.of("visitor-1")), len(rooms.of("owner"))) == (0, 2)


def test_a_trials_first_poll_reads_the_same_whatever_the_reply():
    replies = "Yes, it is prime.", "No, as 13 divides it.", "I don't know."
    polls = [votes.will_it_be_right(grade("Is 9677 a prime number?", reply)) for reply in replies]
    assert [poll.right for poll in polls] == [(0,), (1,), (2,)]
    assert len({(poll.title, poll.ask, poll.options) for poll in polls}) == 1


def test_the_false_claim_stands_among_the_true_ones_in_the_replys_order():
    reply = "No. 3 divides it. 7 divides it. 13 divides it."
    poll = votes.which_is_false(grade("Is 9681 a prime number?", reply))
    assert poll.options == ("3 divides 9681", "7 divides 9681", "13 divides 9681", "None of these")
    assert (poll.right, poll.answer) == ((2,), "False: C.")
    assert votes.which_is_false(grade("Is 9681 a prime number?", "No. 3 divides it.")).right == (1,)
