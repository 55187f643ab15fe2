import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.support.browser import choose, idle
from tests.support.needs import ROOT


def test_a_workbooks_sheet_is_named_and_can_be_chosen(tab):
    tab.goto("/risks?data=upload&view=coefficients")
    tab.locator("input[type=file]").set_input_files(ROOT / "tests" / "data" / "tables" / "two-sheets.xlsx")
    expect(tab.get_by_text("Other sheets are left out: 'Pilot'")).to_be_visible()
    expect(tab.locator(".sl-fitted")).to_contain_text("175 of 300")
    idle(tab)
    choose(tab, "Sheet", "Pilot")
    expect(tab.get_by_text("Other sheets are left out: 'Main study'")).to_be_visible()
    expect(tab.locator(".sl-fitted")).to_contain_text(" of 120")


def test_damage_that_only_a_part_of_the_page_meets_is_said_there(tab, home):
    tab.goto("/risks")
    expect(tab.locator("[data-bin]").first).to_be_visible()
    idle(tab)
    with closing(sqlite3.connect(home / "snowlab.db")) as connection, connection:
        connection.execute("UPDATE documents SET document = '{'")
    tab.locator("[data-bin]").first.click()
    expect(tab.get_by_text("The database is damaged")).to_be_visible()
    expect(tab.get_by_test_id("stException")).to_have_count(0)


def test_an_own_dataset_is_previewed_run_and_fitted(tab, endpoint):
    endpoint.script = lambda prompt, _: "No." if "3" in prompt or "7" in prompt else "Yes."
    rows = [f"{n},Is pier {n} open?,yes,Every pier is open.,{n % 7},{'ab'[n % 2]}" for n in range(60)]
    table = "\n".join(["ID,Question,Expected,Context,**Stops**,model", *rows, "60,,no,,1,a"]).encode()
    tab.goto("/runs")
    tab.get_by_text("Your own dataset").click()
    tab.locator("input[type=file]").set_input_files({"name": "piers.csv", "mimeType": "text/csv", "buffer": table})
    expect(tab.get_by_text("Risk factors: stops (number), own_model (2 categories).")).to_be_visible()
    idle(tab)
    tab.get_by_role("combobox", name="Models").click()
    tab.keyboard.press("Backspace")
    tab.keyboard.type("openai:small")
    tab.keyboard.press("Enter")
    tab.keyboard.press("Escape")
    expect(tab.get_by_text("--dataset piers.csv --model openai:small")).to_be_visible()
    idle(tab)
    tab.get_by_role("button", name="Start").click()
    expect(tab.get_by_text("60 of 60 trials are done")).to_be_visible(timeout=60_000)
    idle(tab)
    tab.locator('a[href^="risks?run=piers"]').click()
    expect(tab.get_by_text("own_id only names the rows")).to_be_visible(timeout=60_000)
    expect(tab.get_by_text("20 of 60").first).to_be_visible()
