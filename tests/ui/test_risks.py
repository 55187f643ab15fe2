import pytest


@pytest.mark.parametrize(
    ("view", "charts", "words"),
    [
        ("Curves", 1, "the odds are multiplied by"),
        ("Coefficients", 2, "*** p < 0.001"),
        ("Calibration", 1, "diagonal"),
        ("What if", 0, "Predicted risk"),
        ("Why raw rates mislead", 0, "made-up numbers"),
    ],
)
def test_each_view_is_full_on_first_start(page, view, charts, words):
    shown = page("risks")
    shown.app.segmented_control[0].set_value(view)
    assert (len(shown.run().app.get("plotly_chart")), words in shown.text) == (charts, True)


def test_sliders_refit(page):
    shown = page("risks")
    before = shown.text
    shown.widget("slider", "Size").set_range(5000, 15000)
    assert shown.run().text != before
    shown.widget("slider", "Size").set_range(5000, 5001)
    assert "No row is left" in shown.run().text


def test_the_toys_raw_rates_swap_places(page):
    shown = page("risks")
    shown.app.segmented_control[0].set_value("Why raw rates mislead")
    assert "Model A42%10%50%Model B30%20%70%" in shown.run().text
    shown.widget("slider", "Hard questions in Model A's test").set_value(20)
    assert "Model A18%10%50%Model B30%20%70%" in shown.run().text


def test_make_one_like_this(page):
    shown = page("risks")
    shown.app.segmented_control[0].set_value("What if")
    shown.run().app.selectbox(key="what if.label").set_value("no")
    next(slider for slider in shown.run().app.main.slider if slider.label == "Size").set_value(15_000)
    example = shown.click("Make one like this").app.session_state["stage.primes"].example
    assert (example.truth, example.factors["size"]) == ("no", pytest.approx(15_000, rel=0.05))
