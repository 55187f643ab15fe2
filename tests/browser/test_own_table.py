import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.support.browser import idle
from tests.support.needs import ROOT


def test_a_workbooks_sheet_is_named_and_can_be_chosen(tab):
    tab.goto("/risks?data=upload&view=coefficients")
    tab.locator("input[type=file]").set_input_files(ROOT / "tests" / "data" / "tables" / "two-sheets.xlsx")
    expect(tab.get_by_text("Other sheets are left out: 'Pilot'")).to_be_visible()
    expect(tab.get_by_text("175 of 300").first).to_be_visible()
    idle(tab)
    tab.get_by_role("combobox", name="Sheet").click()
    tab.get_by_role("option", name="Pilot").click()
    expect(tab.get_by_text("Other sheets are left out: 'Main study'")).to_be_visible()
    expect(tab.get_by_text(" of 120").first).to_be_visible()


def test_damage_that_only_a_part_of_the_page_meets_is_said_there(tab, home):
    tab.goto("/risks")
    expect(tab.locator("[data-bin]").first).to_be_visible()
    idle(tab)
    with closing(sqlite3.connect(home / "snowlab.db")) as connection, connection:
        connection.execute("UPDATE documents SET document = '{'")
    tab.locator("[data-bin]").first.click()
    expect(tab.get_by_text("The database is damaged")).to_be_visible()
    expect(tab.get_by_test_id("stException")).to_have_count(0)
