from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import idle

SVG = "{http://www.w3.org/2000/svg}"


def saved(tab, name):
    """A figure's SVG, as its words and its colours. Its PNG must be the same picture, on white."""
    idle(tab)
    tab.locator(f"[class*=st-key-download-snowlab-{name}] button:visible").click()
    files = {}
    for kind in "SVG", "PNG":
        with tab.expect_download() as download:
            tab.get_by_role("button", name=kind).click()
        assert download.value.suggested_filename.startswith(f"snowlab-{name}")
        files[kind] = download.value.path()
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("button", name="SVG")).to_have_count(0)
    root, image = ElementTree.parse(files["SVG"]).getroot(), Image.open(files["PNG"]).convert("RGBA")
    assert image.size == (3 * int(root.get("width")), 3 * int(root.get("height")))
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    assert image.convert("L").getextrema()[0] < 100
    assert root.find(f".//{SVG}foreignObject") is None
    words = {"".join(text.itertext()): text.get("fill") for text in root.iter(f"{SVG}text")}
    return words, {path.get("stroke") for path in root.iter(f"{SVG}path")}


def test_figures_are_saved_on_white_from_a_dark_page(tab):
    tab.emulate_media(color_scheme="dark")
    tab.goto("/flights?trial=08583fb6420459dcbf92ee1b")
    words, strokes = saved(tab, "flights-graph")
    assert {"A", "no such flight", "invented"} <= words.keys()
    assert {"#ef4444", "#16a34a"} <= strokes
    words, _ = saved(tab, "flights-reply")
    assert words["city L to city J"] == words["✗2"] == words["✗ a false claim"] == "#b91c1c"
    tab.goto("/risks")
    words, strokes = saved(tab, "rules-hallucinated-curves")
    assert "75%" in words
    assert "#2563eb" in strokes
    tab.goto("/results")
    words, _ = saved(tab, "figure-2-flights")
    assert any("442/500 wrong" in line for line in words)
