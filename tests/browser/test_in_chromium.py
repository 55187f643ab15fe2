import json
import re
import threading
import zipfile

from playwright.sync_api import expect

from core.engine.intake import import_file
from core.store.filters import Filter
from core.views.interventions.commitment import visible
from core.views.results.exports import export
from tests.support.browser import choose, comes_to, idle
from tests.support.endpoint import chunk, snowballer

MARKUP = (
    "No: 3*3577 and 13*745. **bold** ![x](http://127.0.0.1:9/a.png) <img src=http://127.0.0.1:9/b.png "
    "onerror=alert(1)> :red[x] $a$ </script>"
)


def press(tab, name):
    tab.get_by_role("button", name=re.compile(rf"^(\w+ )?{name}$")).first.click()


def visit(tab, group, name):
    tab.get_by_test_id("stTopNavSection").get_by_text(group).locator("visible=true").first.click()
    tab.get_by_test_id("stTopNavDropdownLink").get_by_text(name).click()


def settled(tab):
    expect(tab.get_by_role("tab", name="Your trials")).to_be_visible()
    idle(tab)


def choose_the_endpoint(tab):
    settled(tab)
    tab.get_by_role("combobox", name="Provider").click()
    tab.get_by_role("option", name="OpenAI", exact=True).click()
    press(tab, "List its models")
    expect(tab.get_by_text("2 listed")).to_be_visible()
    tab.get_by_test_id("stSidebar").get_by_role("combobox", name="Model").click()
    tab.get_by_role("option", name="small").click()
    settled(tab)


def draws(tab, script, wanted):
    graph = tab.frame_locator("iframe").locator("canvas")
    expect(graph).to_be_visible()
    comes_to(graph, f"() => {script}", wanted)


def test_a_whole_trial_from_a_cold_deep_link_and_no_click_loses_it(tab, endpoint, store):
    go_on = threading.Event()

    def halting(prompt):
        yield chunk("Yes.")
        go_on.wait(120)
        yield chunk(snowballer(prompt).removeprefix("Yes."), finish="stop")

    endpoint.script = lambda prompt, _: halting(prompt) if "Question:" in prompt else snowballer(prompt)
    tab.goto("/flights")
    expect(tab.get_by_role("link", name="Tour")).to_be_visible()  # the shell ran, though app.py was skipped
    expect(tab.locator(".sl-source")).to_have_text("Recorded")
    for name in "New example", "Ask":
        expect(tab.get_by_role("button", name=re.compile(rf"\b{name}$")).first).to_be_in_viewport()
    choose_the_endpoint(tab)
    press(tab, "New example")
    expect(tab.locator(".sl-verdict")).to_contain_text("New question")
    press(tab, "Ask")
    expect(tab.locator(".sl-streaming")).to_have_text("Yes.")

    tab.get_by_text("step-by-step").click()
    visit(tab, "Snowballs", "Primes")
    expect(tab.get_by_role("heading", name="Primes")).to_be_visible()
    visit(tab, "Snowballs", "Flights")
    expect(tab.locator(".sl-streaming")).to_have_text("Yes.")
    go_on.set()

    expect(tab.locator(".sl-verdict")).to_contain_text("Asked again, it says there is none.")
    (trial,) = store.find(Filter(run=(None,)))
    origin, to = trial.false_claims[0].about
    expect(tab.locator("mark.sl-false")).to_have_text(f"city {origin} to city {to}")
    expect(tab.locator(".sl-source")).to_have_text("Live")
    expect(tab).to_have_url(re.compile(trial.id))
    draws(tab, "faults.map((edge) => [edge.from, edge.to, edge.caption])", [[origin, to, "no such flight"]])


def test_the_home_page_leads_into_a_replay_that_never_passes_as_live(tab, hold):
    tab.goto("/")
    press(tab, "Watch it happen")
    expect(tab.locator(".sl-source")).to_have_text("Replay · Recorded")
    expect(tab.locator(".sl-verdict")).to_contain_text("afresh")
    hold.unlink()
    expect(tab.locator(".sl-verdict")).to_contain_text("Snowballed")
    expect(tab.locator(".sl-source")).to_have_text("Recorded")


def test_stop(tab, endpoint):
    over = threading.Event()
    endpoint.script = lambda *_: (event for event in [chunk("No, it is"), None] if event or not over.wait(120))
    tab.goto("/primes")
    choose_the_endpoint(tab)
    press(tab, "Ask")
    expect(tab.locator(".sl-streaming")).to_have_text("No, it is")
    press(tab, "Stop")
    expect(tab.locator(".sl-verdict")).to_contain_text("Stopped")
    over.set()


def test_markup_stays_text_in_a_reply_a_city_and_a_replay(tab, hold):
    tab.goto("/primes")
    settled(tab)
    press(tab, "Paste a reply")
    tab.get_by_label("Its reply").fill(MARKUP)
    tab.get_by_label("Which chatbot").fill("![y](http://127.0.0.1:9/c.png)")
    press(tab, "Check it")
    expect(tab.locator(".sl-source")).to_have_text("Pasted")
    reply = tab.locator(".sl-reply").first
    assert reply.text_content() == MARKUP
    settled(tab)
    assert reply.inner_text().strip() == MARKUP.replace("**", "").replace("$", "")
    reply.get_by_label("Raw text").click()
    assert reply.inner_text().strip() == MARKUP
    settled(tab)
    press(tab, "Replay")
    expect(tab.locator(".sl-streaming")).to_have_text(MARKUP)
    hold.unlink()
    expect(tab.locator(".sl-source")).to_have_text("Pasted")

    visit(tab, "Snowballs", "Flights")
    expect(tab.get_by_role("heading", name="Flights")).to_be_visible()
    settled(tab)
    press(tab, "Type your own")
    tab.get_by_label("Flights, one a line").fill("Paris, <b href=x\nSão Paulo, Lima")
    press(tab, "Use this question")
    expect(tab.locator(".sl-question")).to_contain_text("from Paris to Lima")
    expect(tab.locator("iframe")).to_have_attribute("srcdoc", re.compile("Paulo"))
    draws(tab, "nodes.map((node) => node.label).sort()", ["<b href=x", "Lima", "Paris", "São Paulo"])


def test_from_a_bar_to_its_trials_and_back_to_the_list(tab):
    tab.goto("/results?run=recorded-granite")
    expect(bar := tab.locator(".js-plotly-plot .bars .point path").first).to_be_visible()
    idle(tab)
    bar.click(force=True)
    expect(tab.get_by_text(re.compile(r"^1 of \d+$"))).to_be_visible()
    press(tab, "Next")
    expect(tab.get_by_text(re.compile(r"^2 of \d+$"))).to_be_visible()
    tab.get_by_role("link", name="Back to the list").click()
    expect(tab).to_have_url(re.compile("failures.*outcome=wrong"))
    expect(tab.get_by_test_id("data-grid-canvas").locator("td").first).to_be_attached()
    idle(tab)
    tab.get_by_test_id("stDataFrame").click(position={"x": 500, "y": 35 * 3 + 15}, delay=100)
    expect(tab.get_by_text(re.compile(r"^3 of \d+$"))).to_be_visible()


def test_an_upload_asks_which_column_holds_the_replies(tab, store):
    content = b"question,answer,llama\nIs 7 prime?,Yes,No\n"
    tab.goto("/data")
    tab.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": content})
    expect(tab.get_by_text("the replies could be in any of")).to_be_visible()
    idle(tab)
    choose(tab, "Replies", "llama")
    idle(tab)
    press(tab, "Import")
    expect(tab.get_by_text("replies from 'llama'. Not graded: 'answer'.")).to_be_visible()
    assert [trial.response for trial in store.find(Filter(run=("mine",)))] == ["No"]


def test_an_upload_reports_its_bad_rows_and_exports_whole(tab, store):
    content = "Prompt;Answer\nIs 7 prime?;Yes\nHello;Hi\n".encode("utf-16")
    tab.goto("/data")
    tab.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": content})
    press(tab, "Import")
    expect(tab.get_by_text("Trials added to mine: 1. Rows that could not be used: 1.")).to_be_visible()
    tab.reload()
    with tab.expect_download() as download:
        press(tab, "JSONL, whole")
    assert download.value.path().read_text() == "".join(export(store, "mine", "jsonl"))


def test_a_large_run_leaves_as_a_zip_file_that_the_uploader_takes(tab, store):
    import_file(store, "large", "x", b"question,response\n" + b"Is 7 prime?,Yes\n" * 5_000)
    tab.goto("/data")
    expect(tab.get_by_text("CSV leaves out probes")).to_be_visible()
    choose(tab, "Run", "large")
    expect(tab.get_by_text("comes as a zip file")).to_be_visible()
    with tab.expect_download() as download:
        press(tab, "JSONL, whole")
    path, name = download.value.path(), download.value.suggested_filename
    assert zipfile.ZipFile(path).read("large.jsonl").decode() == "".join(export(store, "large", "jsonl"))
    file = {"name": name, "mimeType": "application/zip", "buffer": path.read_bytes()}
    tab.locator("input[type=file]").set_input_files(file)
    press(tab, "Import")
    expect(tab.get_by_text("Trials added to large: 0. There already: 5,000.")).to_be_visible()


def test_the_html_report_stands_alone(tab, store, tmp_path):
    row = {"question": "Is 9677 a prime number?", "response": MARKUP, "model": "<a href='x'>m"}
    import_file(store, "<i>r</i>", "x", json.dumps(row).encode())
    (tmp_path / "report.html").write_text("".join(export(store, "<i>r</i>", "html")))
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.locator("h1")).to_have_text("Snowball Lab: <i>r</i>")
    expect(tab.locator(".js-plotly-plot")).to_have_count(9)
    expect(tab.locator(".textpoint").first).to_contain_text("<a href='x'>m")
    assert tab.locator(".sl-reply").text_content() == MARKUP


def test_a_token_is_picked_by_mouse_and_keys_and_the_presenter_moves_by_keys(tab):
    tab.goto("/interventions")
    tokens = tab.locator(".reply span")
    tokens.nth(3).click()
    tab.keyboard.press("ArrowRight")
    expect(tokens.nth(4)).to_have_class(re.compile("picked"))
    expect(tab.locator(".sl-chance code").nth(5)).to_have_text(visible(tokens.nth(4).text_content()))

    tab.goto("/present?step=right")
    expect(tab.locator(".sl-options")).to_be_visible()
    expect(tab.locator(".sl-qr")).to_be_in_viewport()
    for key, place in ("ArrowRight", "step=right&beat=2"), ("PageDown", "step=own-up&beat=1"):
        idle(tab)
        tab.keyboard.press(key)
        expect(tab).to_have_url(re.compile(place))
