"""Each figure's Download menu."""

import csv
import io
import re

import pytest

from core.files.export import csv_of
from core.ui import downloads
from tests.support import collecting
from tests.support.needs import ROOT

TRIAL = "08583fb6420459dcbf92ee1b"


def test_no_page_draws_a_chart_or_a_graph_by_itself():
    drawing = re.compile(r"\.(\w+_chart|pyplot|iframe)\(")
    files = [*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/*.py")]
    assert [file.name for file in files if drawing.search(file.read_text("utf-8"))] == ["downloads.py"]


def test_data_is_safe_in_a_spreadsheet():
    written = csv_of([{"model": "=1+1", "value": -0.5}, {"model": "b", "n": 3}])
    assert written == '\ufeff"model","value","n"\r\n"\'=1+1","-0.5",""\r\n"b","","3"\r\n'


def menus(shown):
    return [menu for menu in shown.app.get("popover") if menu.proto.popover.label in ("Download", "LaTeX")]


@pytest.fixture
def files(page, monkeypatch):
    """Opens every menu of a page, and gives each CSV file's rows and each LaTeX table."""
    made = []
    monkeypatch.setattr(downloads, "csv_of", lambda rows: made.append(csv_of(rows)) or made[-1])

    def opened(name, **params):
        shown = page(name, **params)
        assert made == []
        for menu in menus(shown):
            shown.app.session_state[menu.proto.popover.id.split("-", 2)[2]] = True
        tables = [code.value for code in shown.run().app.code if code.language == "latex"]
        return [list(csv.DictReader(io.StringIO(text[1:]))) for text in made], tables

    return opened


@pytest.mark.parametrize(
    ("name", "params", "figures", "tables"),
    [
        ("results", {"view": "hallucinated", "run": "recorded-granite"}, 3, 0),
        ("results", {"view": "tables"}, 6, 6),
        ("results", {"view": "rates", "run": "recorded-granite"}, 0, 3),
        ("risks", {}, 1, 0),
        ("risks", {"view": "coefficients"}, 2, 2),
        ("risks", {"view": "calibration"}, 1, 0),
        ("sweep", {}, 1, 1),
        ("courses", {}, 2, 0),
        ("interventions", {}, 4, 0),
        ("interventions", {"view": "cures"}, 4, 1),
        ("interventions", {"view": "scoreboard", "run": "recorded-granite-cures"}, 0, 2),
    ],
)
def test_every_menu_has_its_data(files, name, params, figures, tables):
    data, latex = files(name, **params)
    assert (sum(map(bool, data)), sum("\\toprule" in one for one in latex)) == (figures, tables)


def test_a_figure_has_values_intervals_and_counts(files):
    [flights, *_], _ = files("results")
    [row] = [row for row in flights if (row["series"], row["measure"]) == ("GPT-4 (Zhang et al.)", "error_rate")]
    assert (row["value"], row["k"], row["n"], row["low"][:5], row["high"][:5]) == (
        "0.884",
        "442",
        "500",
        "0.852",
        "0.909",
    )


def test_a_collections_charts_and_tables_have_menus(files, store):
    [curves], tables = files("collection", id=collecting.lesson(store))
    assert {row["measure"] for row in curves} == {"observed", "fitted"}
    assert ("\\caption{Coefficients}" in tables[0], "Shared questions" in tables[1]) == (True, True)
    assert len(tables) > 2 and all("\\toprule" in one for one in tables)


def test_a_graph_has_its_edges_and_a_reply_its_claims(files):
    [edges, claims, *_], _ = files("flights", trial=TRIAL)
    assert {"from": "L", "to": "J", "edge": "false claim: no such flight"} in edges
    [false] = [claim for claim in claims if claim["holds"] == "False"]
    assert (false["mark"], false["words"], false["probe_answer"]) == ("✗2", "city L to city J", "no")


def test_the_presenter_view_has_no_menu(page):
    shown = page("present", trial=TRIAL, beat="3")
    assert (len(shown.app.get("iframe")), menus(shown)) == (1, [])
